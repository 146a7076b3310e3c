#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare {

using Cells = std::vector<const CellReport*>;

[[nodiscard]] Cells cells_of(const TableReport& table);

template <typename Predicate>
Cells select(const Cells& cells, const Predicate& wanted) {
    Cells selected;
    std::ranges::copy_if(cells, std::back_inserter(selected),
                         [&](const CellReport* cell) { return wanted(*cell); });
    return selected;
}

[[nodiscard]] Cells with_verdict(const Cells& cells, Verdict verdict);

/// A ratio of 1 without an interval, for a cell that has no figure.
[[nodiscard]] RatioEstimate estimate_of(const CellReport& cell);
/// Needs at least one cell.
[[nodiscard]] const CellReport& farthest_from_one(const Cells& cells);

/// False if all its cells are controls.
[[nodiscard]] bool compares_anything(const Report& report);
[[nodiscard]] bool is_control(const TableReport& table);

}  // namespace fsshare
