#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare::files {

/// What interleaved writing left on the disk, or why it left nothing.
[[nodiscard]] std::vector<std::string> residue_findings(const Report& report);

/// `3 → 16`. Empty unless the arms differ by a whole fragment a file.
[[nodiscard]] std::string change_in_fragments(const CellReport& cell);

}  // namespace fsshare::files
