#pragma once

#include "fsshare/report/rules.hpp"

#include "fsshare/report/figure.hpp"

namespace fsshare::commands {

[[nodiscard]] Figures figures();

/// Gives each cell that looks slower its cause, and each remedy its price and its line.
void judge_cells(Report& report);

/// How much longer the variant waits than the baseline, by one of the readings of a wait.
[[nodiscard]] Seconds extra_wait(const CellReport& cell, const char* reading);

/// The cell of the same table that differs only in having no remedy. Null if there is none with a figure.
[[nodiscard]] const CellReport* without_remedy(const TableReport& table, const CellReport& cell);

}  // namespace fsshare::commands
