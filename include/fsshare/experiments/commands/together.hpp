#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/scenario/scenario.hpp"

namespace fsshare::commands {

/// What `fsshare together` was asked.
struct TogetherRequest {
    Texts commands;
    Texts beside;
    Texts cold;
    std::optional<std::string> prepare;
    bool remedies = false;
};

/// A table for each command and one for all. `overrides` are those of `--set`. Throws InputError.
[[nodiscard]] Scenario scenario_of(const TogetherRequest& request, const std::vector<std::string>& overrides);

/// The directory of the first cold path, or the working directory.
[[nodiscard]] std::string directory_to_watch(const TogetherRequest& request);

}  // namespace fsshare::commands
