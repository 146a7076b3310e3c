#include <endian.h>

#include <cstring>
#include <exception>

#include "file_system.hpp"

namespace fsshare::image {
namespace {

/// Takes runs of blocks, and refuses those that no sound file can have: a damaged tree can loop.
class Collector {
public:
    Collector(const FileSystem& file_system, std::vector<Extent>& extents)
        : block_(file_system.block()), blocks_(file_system.blocks()), extents_(extents) {}

    void add(blk64_t logical, blk64_t physical, blk64_t length, std::uint8_t flags) {
        if (length == 0 || physical == 0 || physical >= blocks_ || length > blocks_ - physical) {
            throw Damage("A block lies outside the file system");
        }
        if (logical < next_logical_) throw Damage("Its extents overlap");
        next_logical_ = logical + length;
        append_joined(extents_, {.logical = block_ * logical,
                                 .physical = block_ * physical,
                                 .length = block_ * length,
                                 .flags = flags});
    }

    /// A map can point back into itself, and so describe more blocks than there are.
    void count_mapped_block() {
        if (++mapped_blocks_ > blocks_) throw Damage("It has more blocks than the file system");
    }

    /// An exception must not cross the library's C frames.
    std::exception_ptr failure;

private:
    Bytes block_;
    blk64_t blocks_;
    std::vector<Extent>& extents_;
    blk64_t next_logical_ = 0;
    blk64_t mapped_blocks_ = 0;
};

/// Most trees fit in the inode, and for those the library's walk spends its time on allocating.
bool read_tree_in_inode(const ext2_inode& inode, Collector& collector) {
    struct Root {
        ext3_extent_header header;
        std::array<ext3_extent, 4> extents;
    } root{};
    static_assert(sizeof root == sizeof inode.i_block);
    std::memcpy(&root, &inode.i_block[0], sizeof root);
    if (root.header.eh_depth != 0 || le16toh(root.header.eh_entries) > root.extents.size() ||
        ext2fs_extent_header_verify(&root, sizeof root) != 0) {
        return false;
    }
    for (const ext3_extent& extent : std::span(root.extents).first(le16toh(root.header.eh_entries))) {
        const blk64_t length = le16toh(extent.ee_len);
        const bool unwritten = length > EXT_INIT_MAX_LEN;
        collector.add(le32toh(extent.ee_block),
                      le32toh(extent.ee_start) | (blk64_t{le16toh(extent.ee_start_hi)} << 32U),
                      unwritten ? length - EXT_INIT_MAX_LEN : length, unwritten ? Extent::unwritten : 0);
    }
    return true;
}

void walk_extent_tree(ext2_filsys file_system, ext2_ino_t number, ext2_inode& inode, Collector& collector) {
    ext2_extent_handle_t opened = nullptr;
    check(ext2fs_extent_open2(file_system, number, &inode, &opened));
    const std::unique_ptr<ext2_extent_handle, void (*)(ext2_extent_handle_t)> tree(opened,
                                                                                   ext2fs_extent_free);
    ext2fs_extent extent{};
    for (int step = EXT2_EXTENT_ROOT;; step = EXT2_EXTENT_NEXT) {
        const errcode_t code = ext2fs_extent_get(tree.get(), step, &extent);
        if (code == EXT2_ET_EXTENT_NO_NEXT) return;
        check(code);
        if ((extent.e_flags & EXT2_EXTENT_FLAGS_SECOND_VISIT) != 0) continue;
        if ((extent.e_flags & EXT2_EXTENT_FLAGS_LEAF) == 0) {
            collector.count_mapped_block();
        } else {
            const bool unwritten = (extent.e_flags & EXT2_EXTENT_FLAGS_UNINIT) != 0;
            collector.add(extent.e_lblk, extent.e_pblk, extent.e_len, unwritten ? Extent::unwritten : 0);
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the library fixes the signature
int on_mapped_block(ext2_filsys /*file_system*/, blk64_t* physical, e2_blkcnt_t logical, blk64_t /*parent*/,
                    int /*offset*/, void* context) {
    auto& collector = *static_cast<Collector*>(context);
    try {
        collector.count_mapped_block();
        // A negative number stands for a block of the map itself.
        if (logical >= 0) collector.add(static_cast<blk64_t>(logical), *physical, 1, 0);
        return 0;
    } catch (...) {
        collector.failure = std::current_exception();
        return BLOCK_ABORT;
    }
}

}  // namespace

void FileSystem::read_extents(ext2_ino_t number, ext2_inode& inode, std::vector<Extent>& extents) const {
    extents.clear();
    Collector collector(*this, extents);
    if ((inode.i_flags & EXT4_INLINE_DATA_FL) != 0) {
        const Bytes size{EXT2_I_SIZE(&inode)};
        if (size > Bytes{0}) {
            extents.push_back({.logical = {}, .physical = {}, .length = size, .flags = Extent::inline_data});
        }
    } else if ((inode.i_flags & EXT4_EXTENTS_FL) != 0) {
        if (!read_tree_in_inode(inode, collector)) walk_extent_tree(handle(), number, inode, collector);
    } else {
        const errcode_t code = ext2fs_block_iterate3(handle(), number, BLOCK_FLAG_READ_ONLY, nullptr,
                                                     on_mapped_block, &collector);
        if (collector.failure) std::rethrow_exception(collector.failure);
        check(code);
    }
}

}  // namespace fsshare::image
