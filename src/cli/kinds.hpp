#pragma once

#include <memory>
#include <span>

#include "fsshare/host/host.hpp"
#include "fsshare/runner/experiment.hpp"
#include "fsshare/scenario/key.hpp"

// The one place that knows every kind of experiment.

namespace fsshare::cli {

[[nodiscard]] std::span<const Schema> all_schemas();

/// If not, the directory plays no part in its runs.
[[nodiscard]] bool uses_storage(const Scenario& scenario);

[[nodiscard]] std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const File& directory,
                                                          const Host& host);

}  // namespace fsshare::cli
