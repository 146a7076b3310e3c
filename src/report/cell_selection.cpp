#include "fsshare/report/cell_selection.hpp"

#include <algorithm>
#include <cmath>

namespace fsshare {

Cells with_verdict(const Cells& cells, Verdict verdict) {
    return select(cells, [verdict](const CellReport& cell) { return cell.verdict == verdict; });
}

Cells cells_of(const TableReport& table) {
    Cells cells;
    for (const CellReport& cell : table.cells) cells.push_back(&cell);
    return cells;
}

RatioEstimate estimate_of(const CellReport& cell) {
    return cell.estimate.value_or(RatioEstimate{.ratio = 1, .interval = {}});
}

const CellReport& farthest_from_one(const Cells& cells) {
    return **std::ranges::max_element(
        cells, {}, [](const CellReport* cell) { return std::abs(std::log(estimate_of(*cell).ratio)); });
}

bool is_control(const TableReport& table) {
    return std::ranges::all_of(table.cells, &CellReport::control);
}

bool compares_anything(const Report& report) {
    return !std::ranges::all_of(report.tables, is_control);
}

}  // namespace fsshare
