#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare {

/// What the tables say and what to do, in plain sentences, the differences first. They claim no more than the
/// verdicts do.
[[nodiscard]] std::vector<std::string> findings_of(const Report& report);

}  // namespace fsshare
