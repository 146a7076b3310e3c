#pragma once

#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare::cpu_cache {

[[nodiscard]] std::vector<TrialWarning> trial_warnings();

}  // namespace fsshare::cpu_cache
