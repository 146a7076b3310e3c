#pragma once

#include "fsshare/report/report.hpp"

namespace fsshare {

/// Flags the cells whose rounds, taken together, are in doubt, and adds one warning for each sort of doubt.
void flag_noise(Report& report, const Result& result);

}  // namespace fsshare
