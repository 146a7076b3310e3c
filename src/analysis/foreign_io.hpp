#pragma once

#include "fsshare/host/host.hpp"
#include "fsshare/runner/measurement.hpp"

namespace fsshare {

/// What the disk moved during a trial beyond the trial's own data, if that is more than its journal and
/// metadata can explain.
[[nodiscard]] std::optional<Bytes> foreign_bytes(const Measurement& trial, const Host& host);

}  // namespace fsshare
