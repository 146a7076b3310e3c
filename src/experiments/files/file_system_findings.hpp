#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare::files {

/// Where `file_system` is swept: which is fastest, which loses least to sharing, and which to age.
[[nodiscard]] std::vector<std::string> winners_of(const Report& report);

}  // namespace fsshare::files
