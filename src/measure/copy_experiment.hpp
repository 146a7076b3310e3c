#pragma once

#include <memory>

#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"
#include "sample_copy.hpp"

namespace fsshare {

/// The one key of its workloads: whether an arm reads the copy or the files as they lie.
constexpr const char* reads_the_copy = "copy";

[[nodiscard]] Bytes space_for_copy(const OpenSample& sample, const Place& place);

/// Its setup is a fresh copy of the sample, in unnamed files. Both arguments must outlive it.
[[nodiscard]] std::unique_ptr<Experiment> make_copy_experiment(const OpenSample& sample, const Place& place);

}  // namespace fsshare
