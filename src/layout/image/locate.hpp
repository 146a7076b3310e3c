#pragma once

#include <optional>
#include <string>

#include "fsshare/base/note.hpp"
#include "fsshare/base/quantity.hpp"

namespace fsshare::image {

/// Where an ext file system lies in an image or on a device.
struct Location {
    std::string path;
    std::optional<int> partition;
    Bytes offset;
    /// What the image holds from there, up to the end of the partition.
    Bytes available;
    /// What the user should know about the image around it.
    std::optional<Note> note = {};

    /// `disk.img`, or `partition 2 of disk.img`.
    [[nodiscard]] std::string name() const;
};

/// Takes the only ext partition if none is asked for. Throws InputError, saying what was found instead.
[[nodiscard]] Location locate(const std::string& path, std::optional<int> partition);

}  // namespace fsshare::image
