#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare {

/// What the controls show, and what would settle the unclear cells.
[[nodiscard]] std::vector<std::string> noise_findings(const Report& report);

}  // namespace fsshare
