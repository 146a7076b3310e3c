#pragma once

#include "fsshare/report/samples.hpp"

namespace fsshare::files {

/// Fills in an arm's throughput, requests, latencies, evidence on the cache, and layout.
void add_figures(ArmReport& arm, const ArmSamples& own);

}  // namespace fsshare::files
