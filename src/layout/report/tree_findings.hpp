#pragma once

#include <string>
#include <vector>

#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// What the jumps between files cost, and which order or copy would spare them. Empty if they cost little.
[[nodiscard]] std::vector<std::string> tree_findings(const LayoutReport& report);

}  // namespace fsshare
