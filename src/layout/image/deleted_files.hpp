#pragma once

#include <optional>

#include "inode_table.hpp"

namespace fsshare::image {

/// About the files that were deleted while open, and so still hold their space.
[[nodiscard]] std::optional<Note> warning_of_deleted_files(const FileSystem& file_system,
                                                           const InodeTable& inodes);

}  // namespace fsshare::image
