#pragma once

#include "fsshare/host/host.hpp"
#include "fsshare/result/measurement.hpp"

namespace fsshare::files {

/// What the disk moved during a trial beyond the trial's own data, if that is more than its journal and
/// metadata can explain.
[[nodiscard]] double foreign_bytes(const Measurement& trial, const Host& host);

}  // namespace fsshare::files
