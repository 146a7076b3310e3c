#pragma once

#include "file_system.hpp"

namespace fsshare::image {

/// Whether `checksum_matches` can be used for this file system, on this processor.
[[nodiscard]] bool has_quick_checksums(ext2_filsys file_system);

/// Asks the processor's CRC instruction first, which is ten times as quick as the library's tables. Only the
/// library calls an inode damaged. `inode` is followed by the rest of its record.
[[nodiscard]] bool checksum_matches(ext2_filsys file_system, ext2_ino_t number, ext2_inode& inode);

}  // namespace fsshare::image
