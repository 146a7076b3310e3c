#pragma once

#include <memory>

#include "fsshare/os/forked_process.hpp"

namespace fsshare {

/// Stands between a loop device and its image, so that a flush costs what it costs on the disk itself.
///
/// A loop device flushes by a full fsync of its image, which also commits the journal below it. Nobody needs
/// the image to survive a crash. So this FUSE file passes reads and writes straight to the image, inside the
/// kernel, and answers an fsync by one of an unchanged file, which only empties the drive's cache.
class FlushRelay {
public:
    /// Null where that cannot be done: before Linux 6.9, without /dev/fuse, and unless `directory` is on
    /// ext3, ext4 or XFS.
    [[nodiscard]] static std::unique_ptr<FlushRelay> between(const File& directory, const File& image);

    /// Use `between`. Throws SystemError.
    FlushRelay(const File& image, const File& unchanged);

    /// It has the image's bytes. All its other users must be gone before this object goes.
    [[nodiscard]] const File& file() const { return file_; }

private:
    ForkedProcess server_;
    File file_{-1, {}};
};

}  // namespace fsshare
