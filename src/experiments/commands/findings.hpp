#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare::commands {

/// Whether `leading_findings` says all about it.
[[nodiscard]] bool is_told_first(const TableReport& table);

/// For commands alone and together, or on several file systems: how they fare, why, and what to do.
[[nodiscard]] std::vector<std::string> leading_findings(const Report& report);

/// A command's own figures say more than its time, and one that suffers more than one that does not.
[[nodiscard]] std::vector<const TableReport*> most_telling_first(const Report& report);

/// `` `cat a` and `cat b` ``, or their number.
[[nodiscard]] std::string names_of(const Texts& commands, const Workload& workload);
/// A cost as sentences give it: 2 is half as much of a figure of which more is better.
[[nodiscard]] double as_told(const CellReport& cell, double ratio);

}  // namespace fsshare::commands
