#pragma once

#include <span>

#include "fsshare/experiments/files/target.hpp"

// Some file systems take an O_DIRECT write, pass it through the page cache, and drop the pages again before
// the call returns. No counter of the process shows that, and those of the machine count everybody's pages.

namespace fsshare::files {

/// Whether btrfs does that with all writes here, as some kernels do for checksums or RAID. Tries one.
[[nodiscard]] bool buffers_direct_writes(const Target& target);

/// What ext2, ext3 and ext4 did that with: in a file without extents, every write into a hole.
[[nodiscard]] Bytes buffered_into_holes(std::span<const File> written, const Pattern& pattern, Seed seed);

}  // namespace fsshare::files
