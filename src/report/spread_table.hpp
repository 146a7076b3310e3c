#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// Each arm's mean, deviation, coefficient of variation and impact factor, and the thesis's figure.
[[nodiscard]] doc::Table spread_table(const TableReport& table);

}  // namespace fsshare
