#pragma once

#include <string>
#include <vector>

// The manual page and the shell completions come from the declared commands, so that they cannot go stale.

namespace fsshare::cli {

struct ArgumentHelp {
    /// `--dir`, or `SCENARIO` for one that has its place.
    std::string name;
    /// What follows an option; empty for a flag.
    std::string value;
    std::string help;
    bool required = false;
    bool repeats = false;

    [[nodiscard]] bool is_option() const { return name.starts_with('-'); }
};

struct CommandHelp {
    std::string name;
    std::string help;
    std::vector<ArgumentHelp> arguments;
};

[[nodiscard]] std::string manual_page(const std::vector<CommandHelp>& commands);

/// For `bash`, `zsh` or `fish`. Throws InputError.
[[nodiscard]] std::string completions(const std::string& shell, const std::vector<CommandHelp>& commands);

}  // namespace fsshare::cli
