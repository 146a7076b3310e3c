#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// Each arm's performance counters. It has no rows if none was asked for.
[[nodiscard]] doc::Table counters_table(const TableReport& table);

}  // namespace fsshare
