#pragma once

#include <optional>

#include "fsshare/layout/report/layout_report.hpp"

// When the jumps between files matter.

namespace fsshare {

[[nodiscard]] const std::optional<OrderCost>& cost_in(const LayoutReport& report, ReadOrder order);
/// False if either is unknown.
[[nodiscard]] bool is_much_quicker(const std::optional<OrderCost>& one,
                                   const std::optional<OrderCost>& other);
/// What reading by name would take if the files lay in that order. It needs the report's totals.
[[nodiscard]] Seconds time_in_order(const LayoutReport& report);

/// Whether the jumps between files make that order much slower than that.
[[nodiscard]] bool is_scattered(const LayoutReport& report, ReadOrder order);

}  // namespace fsshare
