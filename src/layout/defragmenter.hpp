#pragma once

#include <optional>

#include "fsshare/host/host.hpp"

namespace fsshare {

/// Whether this file system's own tool can move its files. In doubt it cannot, as a copy works everywhere.
[[nodiscard]] bool can_defragment(const Mount& mount, const std::optional<Device>& device);

}  // namespace fsshare
