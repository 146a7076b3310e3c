#pragma once

#include "inode_table.hpp"

namespace fsshare::image {

/// An image keeps no count of a block's users, so this finds the blocks that are mapped more than once. It
/// flags them in the files' extents, which it splits where sharing starts or ends.
void mark_shared_blocks(InodeTable& inodes, Arena& arena);

}  // namespace fsshare::image
