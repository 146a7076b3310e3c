#pragma once

#include <optional>

#include "fsshare/scenario/scenario.hpp"

namespace fsshare::files {

/// With smaller files, unless those would be too small to share the disk as the larger ones do.
[[nodiscard]] std::optional<Workload> shortened(const Workload& workload, std::uint64_t divisor);

/// With smaller files, on a file system that is neither aged nor filled.
[[nodiscard]] std::optional<Workload> sample_of(const Workload& workload, std::uint64_t divisor);

}  // namespace fsshare::files
