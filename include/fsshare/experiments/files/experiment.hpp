#pragma once

#include <memory>

#include "fsshare/host/host.hpp"
#include "fsshare/runner/experiment.hpp"

namespace fsshare::files {

/// Writes and reads sets of files in `directory`, which must outlive the experiment.
[[nodiscard]] std::unique_ptr<Experiment> make_experiment(const File& directory, const Host& host,
                                                          const std::vector<std::string>& counters);

}  // namespace fsshare::files
