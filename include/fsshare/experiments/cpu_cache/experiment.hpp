#pragma once

#include <memory>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/scenario/key.hpp"

namespace fsshare::cpu_cache {

[[nodiscard]] const Schema& schema();

/// Uses the scenario's `cpu` and `counters`.
[[nodiscard]] std::unique_ptr<Experiment> make_experiment(const Scenario& scenario);

}  // namespace fsshare::cpu_cache
