#pragma once

#include <optional>

#include "fsshare/base/gate.hpp"
#include "fsshare/compare/comparison.hpp"

namespace fsshare {

/// The shares by which a figure may lie above the reference's.
struct ComparisonLimits {
    /// `--fail-above`.
    std::optional<double> slowdown;
    /// `--fail-slower`.
    std::optional<double> time;
};

/// Fails if a figure is surely past its limit, allowing for the number of cells. Adds the warning
/// `slower_disk` for a file that passes the limit on slowdowns although it is surely slower. Throws
/// InputError if a limit can judge no cell, as a gate that can never fail would be a false comfort.
[[nodiscard]] GateOutcome hold_to(const ComparisonLimits& limits, Comparison& comparison);

}  // namespace fsshare
