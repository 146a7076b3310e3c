#pragma once

#include <string>
#include <vector>

#include "fsshare/volume/volume_plan.hpp"

namespace fsshare {

// Some options make mkfs or the kernel write to another file or device. So only those pass that are known to
// name none. Both functions throw InputError for any other.

/// With fsshare's own options, and without the device.
[[nodiscard]] std::vector<std::string> mkfs_command(const VolumePlan& plan);

/// Each is `name` or `name=value`.
[[nodiscard]] std::vector<std::string> mount_options(const VolumePlan& plan);

}  // namespace fsshare
