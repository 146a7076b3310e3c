#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/host/host.hpp"

namespace fsshare {

/// A device's counters. They count everybody's I/O, and a request once however many calls it merged.
struct DeviceActivity {
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    /// Discards and cache flushes.
    std::uint64_t others = 0;
    std::uint64_t in_flight = 0;
    Bytes read;
    Bytes written;

    friend bool operator==(const DeviceActivity&, const DeviceActivity&) = default;
};

class DeviceMonitor {
public:
    explicit DeviceMonitor(const std::optional<Device>& device);

    /// Unknown without a device, or where its statistics are switched off.
    [[nodiscard]] std::optional<DeviceActivity> activity() const;
    /// The same for the whole disk, of which the device may be one partition.
    [[nodiscard]] std::optional<DeviceActivity> disk_activity() const;

    /// Waits until the whole disk has done nothing for `window`. False if `patience` ran out first.
    [[nodiscard]] std::optional<bool> wait_until_quiet(Seconds window, Seconds patience) const;

private:
    std::vector<std::string> nodes_;
    std::vector<std::string> disks_;
};

}  // namespace fsshare
