#pragma once

#include "fsshare/compare/comparison.hpp"

namespace fsshare {

/// What the cell's variant takes for a byte; or in all, if it moves no data. Nothing for a published cell.
[[nodiscard]] std::optional<RatioEstimate> time_of_variant(const CellReport& cell);

/// Fills in `ranking` and `ranked_cells`.
void rank(Comparison& comparison);

}  // namespace fsshare
