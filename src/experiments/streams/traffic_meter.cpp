#include "traffic_meter.hpp"

#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/os/page_cache.hpp"
#include "workload.hpp"

namespace fsshare::streams {

TrafficMeter::TrafficMeter(const Place& place)
    : monitor_(place.monitor()),
      is_in_an_image_(place.below() != nullptr),
      disk_(monitor_.disk_activity()),
      device_(monitor_.activity()),
      from_storage_(bytes_from_storage()) {}

void TrafficMeter::add_to(Fields& readings, const CompanyTally& tally) const {
    readings.set(reading::consumed, tally.read);
    readings.set(reading::own_written, tally.written);
    readings.set(fsshare::reading::unplanned_written, tally.written);
    readings.set(reading::flushes, static_cast<std::int64_t>(tally.flushes));
    if (const std::optional<DeviceActivity> now = monitor_.disk_activity(); now && disk_) {
        readings.set(reading::disk_read, now->read - disk_->read);
        readings.set(reading::disk_written, now->written - disk_->written);
    }
    if (const std::optional<Bytes> now = bytes_from_storage(); now && from_storage_)
        readings.set(reading::storage, *now - *from_storage_);
    if (const std::optional<DeviceActivity> now = monitor_.activity(); now && device_ && is_in_an_image_) {
        readings.set(volumes::reading::image_flushes,
                     static_cast<std::int64_t>(now->others - device_->others));
    }
}

}  // namespace fsshare::streams
