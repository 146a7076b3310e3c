#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare::files {

/// What interleaved writing left on the disk, or why it left nothing.
[[nodiscard]] std::vector<std::string> residue_findings(const Report& report);

}  // namespace fsshare::files
