#pragma once

#include "fsshare/io/company.hpp"
#include "fsshare/result/measurement.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare::streams {

/// Notes what the storage did from its making on, beside what the streams asked of it.
class TrafficMeter {
public:
    explicit TrafficMeter(const Place& place);

    /// `tally` is of all threads since then.
    void add_to(Fields& readings, const CompanyTally& tally) const;

private:
    DeviceMonitor monitor_;
    bool is_in_an_image_;
    std::optional<DeviceActivity> disk_;
    std::optional<DeviceActivity> device_;
    std::optional<Bytes> from_storage_;
};

}  // namespace fsshare::streams
