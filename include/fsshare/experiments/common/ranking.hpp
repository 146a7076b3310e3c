#pragma once

#include <optional>
#include <vector>

#include "fsshare/report/cell_selection.hpp"

namespace fsshare {

/// Geometric means over the cells that all files measured, without controls.
struct Rank {
    /// Its place in the list that was ranked.
    std::size_t entrant;
    RatioEstimate slowdown;
    /// What the variants take: for a byte, if they move data.
    std::optional<RatioEstimate> time = {};
    /// The variants' throughput.
    std::optional<double> bytes_per_second = {};
    /// From 1, by slowdown and by time. Entrants that cannot be told apart have the same.
    std::size_t rank = 1;
    std::optional<std::size_t> speed_rank = {};
};

/// What the cell's variant takes for a byte; or in all, if it moves no data. For another figure than the
/// time, that figure as a cost. Nothing for a published cell.
[[nodiscard]] std::optional<RatioEstimate> time_of_variant(const CellReport& cell);

/// Each entrant, such as a disk, brings its cells for the same questions, and at least one. The least
/// slowdown comes first.
[[nodiscard]] std::vector<Rank> ranking_of(const std::vector<Cells>& entrants, double threshold);

}  // namespace fsshare
