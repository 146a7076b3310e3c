#pragma once

#include <memory>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare::files {

/// Writes and reads sets of files in `place`, which must outlive the experiment.
[[nodiscard]] std::unique_ptr<Experiment> make_experiment(const Scenario& scenario, const Place& place);

}  // namespace fsshare::files
