#pragma once

#include <string>
#include <vector>

namespace fsshare {

/// What came of holding figures to a limit such as `--fail-above`.
struct GateOutcome {
    bool passed = true;
    /// For standard error: what could not be judged, and the worst that is past the limit.
    std::vector<std::string> messages = {};
};

}  // namespace fsshare
