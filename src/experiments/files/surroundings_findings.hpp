#pragma once

#include <string>
#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare::files {

/// What other files did to the free space, and what company did to the calls.
[[nodiscard]] std::vector<std::string> surroundings_findings(const Report& report);

/// The free space, the latency and the company's rate, each only for cells that it matters to.
[[nodiscard]] std::vector<ExtraColumn> surroundings_columns();

}  // namespace fsshare::files
