#pragma once

#include <cstdint>
#include <optional>

#include "fsshare/host/device_stack.hpp"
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

    /// For a loop device whose image lies on `below`. Its neighbours are those of that device.
    DeviceMonitor(const Device& loop, const std::optional<Device>& below);

    /// Unknown without a device, or where its statistics are switched off.
    [[nodiscard]] std::optional<DeviceActivity> activity() const;
    /// The same along with its neighbours: the other partitions and volumes of its disks.
    [[nodiscard]] std::optional<DeviceActivity> disk_activity() const;
    /// If not, an `activity` that stands still may only mean that nothing is counted.
    [[nodiscard]] bool surely_counts() const { return stack_.surely_counts; }

    /// Waits until all of its disks have done nothing for `window`. False if `patience` ran out first.
    [[nodiscard]] std::optional<bool> wait_until_quiet(Seconds window, Seconds patience) const;

private:
    DeviceStack stack_;
};

}  // namespace fsshare
