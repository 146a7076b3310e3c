#pragma once

#include <memory>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare::streams {

[[nodiscard]] std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place);

}  // namespace fsshare::streams
