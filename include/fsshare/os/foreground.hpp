#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fsshare {

struct ForegroundEnd {
    /// As a shell would give it: 128 and the number, for a child that a signal ended.
    int status = 0;
    /// A signal that asked this process to stop meanwhile. The child got it too.
    std::optional<int> our_signal;
};

/// Runs a command with its output on standard error, and waits. Throws InputError if it cannot be started.
[[nodiscard]] ForegroundEnd run_in_foreground(std::vector<std::string> command);

}  // namespace fsshare
