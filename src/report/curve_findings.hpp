#pragma once

#include "fsshare/report/report.hpp"

namespace fsshare {

/// Where the time steps up, for a table whose variants grow one size against a single baseline.
/// Empty for any other table, or if there is no step.
[[nodiscard]] std::string steps_in(const TableReport& table);

}  // namespace fsshare
