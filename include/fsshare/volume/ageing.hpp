#pragma once

#include <functional>

#include "fsshare/base/random.hpp"
#include "fsshare/volume/image_volume.hpp"

namespace fsshare {

/// The most files and folders that it will hold for that, with a margin for chance.
[[nodiscard]] std::uint64_t inodes_for_other_files(const VolumePlan& plan);

/// Gives a new volume its plan's `age` and `fill`, by allocating and removing files without writing them. It
/// takes no directory, so that it cannot be turned on a file system of the user's. `on_progress` gets the
/// share that is done.
void age_and_fill(ImageVolume& volume, const VolumePlan& plan, Seed seed,
                  const std::function<void(double)>& on_progress);

}  // namespace fsshare
