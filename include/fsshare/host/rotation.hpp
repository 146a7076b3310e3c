#pragma once

#include "fsshare/host/host.hpp"

namespace fsshare {

/// Whether all drives below it have platters. Virtual disks, loop devices, USB sticks and the volumes of RAID
/// controllers call themselves rotational whatever they are, and are not believed.
[[nodiscard]] bool surely_rotates(const Device& device);

}  // namespace fsshare
