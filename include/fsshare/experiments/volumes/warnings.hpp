#pragma once

#include "fsshare/report/rules.hpp"

namespace fsshare::volumes {

/// About the state of a new file system and of its image.
[[nodiscard]] std::vector<TrialWarning> trial_warnings();

/// Widens each range between two file systems by what the flushes of their images may have added.
void allow_for_flushes(Report& report);

}  // namespace fsshare::volumes
