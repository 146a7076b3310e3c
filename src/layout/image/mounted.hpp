#pragma once

#include <optional>
#include <string>

#include "locate.hpp"

namespace fsshare::image {

/// The device through which the kernel has this very file system mounted, in any mount namespace. It follows
/// partitions and loop devices by sysfs, so it needs no privilege.
[[nodiscard]] std::optional<std::string> mounted_as(const Location& location);

}  // namespace fsshare::image
