#pragma once

#include "fsshare/runner/experiment.hpp"
#include "fsshare/storage/place.hpp"
#include "fsshare/volume/image_volume.hpp"

namespace fsshare::volumes {

/// A new file system as a place, on which any kind of experiment can run.
class NewFileSystem {
public:
    /// It is empty at first. Its image goes into `below`, which must outlive it.
    NewFileSystem(const Place& below, VolumePlan plan);

    [[nodiscard]] const Place& place() const { return place_; }

    [[nodiscard]] const ImageVolume& volume() const { return volume_; }

    /// As the plan says. The same seed gives the same other files. No file in it may be open.
    void age_and_fill(Seed seed, const std::function<void(const std::string&)>& on_long_step);

private:
    friend class Lodger;

    VolumePlan plan_;
    std::optional<DeviceActivity> at_first_;
    ImageVolume volume_;
    Place place_;
    Fields state_;
    /// By mkfs, ageing and filling.
    Bytes written_;
    /// What a flush of its image costs more than one of the disk, at most.
    Seconds flush_excess_;
};

/// A fixture at the place of `ground`, which it keeps alive. Every measurement says what state that was in.
[[nodiscard]] std::unique_ptr<Fixture> fixture_on(std::shared_ptr<NewFileSystem> ground,
                                                  std::unique_ptr<Fixture> fixture);

}  // namespace fsshare::volumes
