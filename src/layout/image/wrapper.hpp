#pragma once

#include <optional>
#include <string>

#include "fsshare/os/file.hpp"

namespace fsshare::image {

/// A container, an archive or a compression around an image.
struct Wrapper {
    /// Completes "The image is".
    std::string what;
    /// Unwraps it into the working directory, and fails rather than overwrite anything.
    std::string command;
};

/// By the start of the file.
[[nodiscard]] std::optional<Wrapper> wrapper_around(const File& image);

/// A fixed VHD is a raw image with one more sector, so only its end tells.
[[nodiscard]] std::optional<Wrapper> footer_after(const File& image, Bytes size);

}  // namespace fsshare::image
