#include "counters.hpp"

#include "fsshare/os/page_cache.hpp"
#include "fsshare/runner/measurement.hpp"

namespace fsshare::files {

Counters counters_before(const DeviceMonitor& monitor) {
    return {.device = monitor.activity(),
            .disk = monitor.disk_activity(),
            .from_storage = bytes_from_storage(),
            .usage = process_usage()};
}

Counters counters_after(const DeviceMonitor& monitor) {
    const Usage usage = process_usage();
    return {.device = monitor.activity(),
            .disk = monitor.disk_activity(),
            .from_storage = bytes_from_storage(),
            .usage = usage};
}

void add_device_activity(Fields& readings, const std::optional<DeviceActivity>& before,
                         const std::optional<DeviceActivity>& after,
                         std::uint64_t DeviceActivity::* requests) {
    if (!before || !after) return;
    readings.set(reading::requests, static_cast<std::int64_t>((*after).*requests - (*before).*requests));
    readings.set(reading::device_read, after->read - before->read);
    readings.set(reading::device_written, after->written - before->written);
}

void add_disk_traffic(Fields& readings, const Counters& before, const Counters& after) {
    readings.set(reading::storage, before.from_storage && after.from_storage
                                       ? *after.from_storage - *before.from_storage
                                       : Value());
    if (!before.disk || !after.disk) return;
    readings.set(reading::disk_read, after.disk->read - before.disk->read);
    readings.set(reading::disk_written, after.disk->written - before.disk->written);
}

}  // namespace fsshare::files
