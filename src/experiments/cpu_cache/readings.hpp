#pragma once

#include "fsshare/result/measurement.hpp"

namespace fsshare::cpu_cache::reading {

/// Below this many seconds, the timer's own cost has a large part in a time.
constexpr const char* shortest = "shortest_seconds";
/// Whether memory lay where it was asked to.
constexpr const char* placed = "placed";
/// Starting the counters takes longer than the work that they count.
constexpr const char* rough_counters = "rough_counters";

}  // namespace fsshare::cpu_cache::reading
