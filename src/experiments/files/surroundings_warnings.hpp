#pragma once

#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare::files {

/// Those about a new file system and its image, and about the company.
[[nodiscard]] std::vector<TrialWarning> surroundings_warnings();

}  // namespace fsshare::files
