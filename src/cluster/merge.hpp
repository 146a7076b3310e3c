#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/cluster/world.hpp"
#include "fsshare/result/measurement.hpp"

namespace fsshare::cluster {

/// Collective. Merges the clients' measurements of one sort by MPI's reductions; a rank that takes no part
/// has none. The answer is rank 0's, and its time is still to be set. `counters` are the scenario's.
[[nodiscard]] Measurement merged(World& world, const Measurement* own, std::size_t clients,
                                 const std::vector<std::string>& counters);

}  // namespace fsshare::cluster
