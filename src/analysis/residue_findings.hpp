#pragma once

#include <string>
#include <vector>

#include "fsshare/analysis/report.hpp"

namespace fsshare {

/// What interleaved writing left on the disk, or why it left nothing.
[[nodiscard]] std::vector<std::string> residue_findings(const Report& report);

}  // namespace fsshare
