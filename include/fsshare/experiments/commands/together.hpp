#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/scenario/load.hpp"

namespace fsshare::commands {

/// What the commands that time a user's lines have in common.
struct LineOptions {
    Texts cold;
    Texts higher;
    Texts lower;
    std::optional<std::string> prepare;
    std::optional<std::string> server;
    std::optional<std::string> ready;
    std::optional<std::string> shell;

    /// For a call without --command. Throws InputError if any is given.
    void refuse_all() const;
};

/// What `fsshare together` was asked.
struct TogetherRequest : LineOptions {
    Texts commands;
    Texts beside;
    bool remedies = false;
};

// `overrides` are those of `--set`. Each throws InputError.

/// A table for each command and one for all.
[[nodiscard]] Scenario scenario_of(const TogetherRequest& request, const std::vector<std::string>& overrides);
/// One line under the arms of `question`, each time in a new folder.
[[nodiscard]] Scenario scenario_of(const std::string& line, const LineOptions& options,
                                   const TableChoice& question, const std::vector<std::string>& overrides);

/// One line with each of `counts`, a list in TOML, as `$N`.
[[nodiscard]] Scenario counting_scenario(const std::string& line, const LineOptions& options,
                                         const std::string& counts,
                                         const std::vector<std::string>& overrides);

/// The directory of the first cold path, or the working directory.
[[nodiscard]] std::string directory_to_watch(const LineOptions& request);

}  // namespace fsshare::commands
