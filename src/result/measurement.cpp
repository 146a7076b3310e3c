#include "fsshare/result/measurement.hpp"

#include <algorithm>

#include "fsshare/host/disk_cache.hpp"

namespace fsshare {

void mark_as_from_disk_cache(Fields& readings) {
    readings.set(reading::disk_cache, std::string(name_of(DiskCache::State::not_outrun)));
}

bool came_from_disk_cache(const Measurement& measurement) {
    return measurement.readings.known<std::string>(reading::disk_cache) ==
           name_of(DiskCache::State::not_outrun);
}

bool is_past_disk_cache(const Measurement& measurement) {
    return measurement.readings.known<std::string>(reading::disk_cache) == name_of(DiskCache::State::outrun);
}

Bytes unplanned_writing_of(const std::vector<Measurement>& measurements) {
    Bytes most;
    for (const Measurement& measurement : measurements) {
        most = std::max(most,
                        measurement.traffic.also_written + measurement.traffic.written_to_prepare +
                            measurement.readings.known<Bytes>(reading::unplanned_written).value_or(Bytes{0}));
    }
    return most;
}

}  // namespace fsshare
