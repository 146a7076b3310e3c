#pragma once

#include <cstdint>

#include "fsshare/base/gate.hpp"
#include "fsshare/layout/report/layout_diff.hpp"

namespace fsshare {

/// Fails if a file has more than `limit` fragments.
[[nodiscard]] GateOutcome hold_fragments_to(std::uint64_t limit, const LayoutReport& report);
/// The same, for the files that were added or changed.
[[nodiscard]] GateOutcome hold_fragments_to(std::uint64_t limit, const LayoutDiff& diff);

}  // namespace fsshare
