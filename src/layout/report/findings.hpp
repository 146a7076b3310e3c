#pragma once

#include <string>
#include <vector>

#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// What a layout costs and what to do about it, in plain sentences.
[[nodiscard]] std::vector<std::string> findings_of(const LayoutReport& report);

}  // namespace fsshare
