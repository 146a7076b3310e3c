#pragma once

#include "fsshare/report/rules.hpp"

namespace fsshare::volumes {

/// About the state of a new file system and of its image.
[[nodiscard]] std::vector<TrialWarning> trial_warnings();

}  // namespace fsshare::volumes
