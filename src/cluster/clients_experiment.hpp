#pragma once

#include <memory>

#include "client.hpp"
#include "fsshare/runner/experiment.hpp"

namespace fsshare::cluster {

/// The kind `files` as rank 0 runs it: each step is a request to all clients. `client` is rank 0's own, for
/// the directory with that number. Throws InputError unless all ranks see that directory.
[[nodiscard]] std::unique_ptr<Experiment> make_clients_experiment(World& world, Client& client,
                                                                  std::size_t place);

}  // namespace fsshare::cluster
