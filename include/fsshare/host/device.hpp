#pragma once

#include <optional>
#include <string>

#include "fsshare/host/host.hpp"

namespace fsshare {

/// Nothing where the kernel names none: memory, network, ZFS and most FUSE file systems.
[[nodiscard]] std::optional<Device> find_device(const File& file);

/// What offsets and sizes must be multiples of for O_DIRECT on this open file.
/// Nothing if it would be buffered.
[[nodiscard]] std::optional<Bytes> direct_alignment(const File& file);

/// The sysfs directory of the disk that a partition is on; any other device is its own disk.
[[nodiscard]] std::string whole_disk(const std::string& node);

}  // namespace fsshare
