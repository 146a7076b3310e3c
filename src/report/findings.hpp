#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare {

/// What the tables say, in plain sentences. They claim no more than the verdicts do.
[[nodiscard]] std::vector<std::string> findings_of(const Report& report);

}  // namespace fsshare
