#pragma once

#include <memory>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare::commands {

[[nodiscard]] std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place);

}  // namespace fsshare::commands
