#pragma once

#include "fsshare/volume/image_volume.hpp"

namespace fsshare {

/// A new, preallocated file without a name, which the kernel removes even after SIGKILL. Throws SystemError.
[[nodiscard]] File make_image(const File& directory, Bytes size);

[[nodiscard]] ImageState state_of_image(const File& image);

}  // namespace fsshare
