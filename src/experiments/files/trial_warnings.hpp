#pragma once

#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare::files {

[[nodiscard]] std::vector<TrialWarning> trial_warnings();

/// Needs the warnings to be in the report already.
void say_whether_reads_were_cold(Report& report, const Samples& all);

}  // namespace fsshare::files
