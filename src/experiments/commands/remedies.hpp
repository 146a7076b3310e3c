#pragma once

#include "fsshare/report/rules.hpp"

namespace fsshare::commands {

/// Gives each cell that has a remedy against no company: what the remedy gains, its price and its line.
void weigh_remedies(Report& report);

/// The cell of the same table that differs only in having no remedy. Null if there is none with a figure.
[[nodiscard]] const CellReport* without_remedy(const TableReport& table, const CellReport& cell);

/// For the remedies of the cell `plain`. The one that leaves the least slowdown comes first.
[[nodiscard]] std::vector<std::string> findings_about_remedies(const TableReport& table,
                                                               const CellReport& plain, const Report& report);

}  // namespace fsshare::commands
