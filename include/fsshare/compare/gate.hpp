#pragma once

#include "fsshare/base/gate.hpp"
#include "fsshare/compare/comparison.hpp"

namespace fsshare {

/// Fails if a slowdown is surely more than the share `limit` above the reference's.
/// Throws InputError if no cell can be judged, as a gate that can never fail would be a false comfort.
[[nodiscard]] GateOutcome hold_slowdowns_to(double limit, const Comparison& comparison);

}  // namespace fsshare
