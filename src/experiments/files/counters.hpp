#pragma once

#include "fsshare/base/fields.hpp"
#include "fsshare/host/activity.hpp"
#include "fsshare/os/usage.hpp"

namespace fsshare::files {

/// What the kernel has counted up to one moment.
struct Counters {
    std::optional<DeviceActivity> device;
    /// With its other partitions, which share the head.
    std::optional<DeviceActivity> disk;
    std::optional<Bytes> from_storage;
    Usage usage;
};

/// `usage` is read on the side of the timing, so that it does not count the reading of the others.
[[nodiscard]] Counters counters_before(const DeviceMonitor& monitor);
[[nodiscard]] Counters counters_after(const DeviceMonitor& monitor);

/// `requests` picks the counter of the direction that was timed.
void add_device_activity(Fields& readings, const std::optional<DeviceActivity>& before,
                         const std::optional<DeviceActivity>& after,
                         std::uint64_t DeviceActivity::* requests);

/// What tells our I/O from somebody else's.
void add_disk_traffic(Fields& readings, const Counters& before, const Counters& after);

}  // namespace fsshare::files
