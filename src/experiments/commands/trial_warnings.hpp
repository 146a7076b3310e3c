#pragma once

#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare::commands {

[[nodiscard]] std::vector<TrialWarning> trial_warnings();

}  // namespace fsshare::commands
