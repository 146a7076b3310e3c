#pragma once

#include <optional>

#include "fsshare/layout/report/layout_report.hpp"

// When the jumps between files matter.

namespace fsshare {

[[nodiscard]] const std::optional<OrderCost>& cost_in(const LayoutReport& report, ReadOrder order);
/// False if either is unknown.
[[nodiscard]] bool is_much_quicker(const std::optional<OrderCost>& one,
                                   const std::optional<OrderCost>& other);
/// Whether the jumps between files make that order much slower than reading a fresh copy.
[[nodiscard]] bool is_scattered(const LayoutReport& report, ReadOrder order);
/// Whether so many more jumps would make a fresh copy much slower.
[[nodiscard]] bool would_slow_a_copy(const LayoutReport& report, std::uint64_t jumps);

/// Even if it got the longest runs. False where the free space is unknown or too small.
[[nodiscard]] bool free_space_would_cut_up_a_copy(const LayoutReport& report);

}  // namespace fsshare
