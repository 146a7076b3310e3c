#include "file_system.hpp"

#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "mounted.hpp"

namespace fsshare::image {
namespace {

void refuse_if_mounted(const Location& location) {
    std::optional<std::string> device = mounted_as(location);
    // The library also knows the mounts of the separate ext2 driver, but nothing of partitions in a file.
    int flags = 0;
    if (!device && !location.partition && ext2fs_check_if_mounted(location.path.c_str(), &flags) == 0 &&
        (flags & EXT2_MF_MOUNTED) != 0) {
        device = location.path;
    }
    if (!device) return;
    throw InputError(fmt::format(
        "{} is mounted{}, so what is on it may be stale; scan its mount point without --image, or unmount it",
        location.name(), *device == location.path ? "" : " as " + *device));
}

[[noreturn]] void refuse_truncated(const Location& location, const std::string& needed) {
    throw InputError(
        fmt::format("{} is truncated: it has {}, {}; copy it again, or extend a copy with `truncate` and run "
                    "e2fsck on that",
                    location.name(), exact_size(location.available), needed));
}

// Options must be given, or the library takes them from a `?` in the path.
errcode_t open_read_only(const Location& location, int flags, ext2_filsys& opened) {
    const std::string options = fmt::format("offset={}", location.offset.count);
    return ext2fs_open2(location.path.c_str(), options.c_str(), EXT2_FLAG_64BITS | flags, 0, 0,
                        unix_io_manager, &opened);
}

bool is_journal_device(const Location& location) {
    ext2_filsys opened = nullptr;
    if (open_read_only(location, EXT2_FLAG_JOURNAL_DEV_OK, opened) != 0) return false;
    ext2fs_free(opened);
    return true;
}

[[noreturn]] void refuse_unreadable(const Location& location, errcode_t code) {
    if (code == EXT2_ET_SHORT_READ) refuse_truncated(location, "too little for its own metadata");
    if (code == EXT2_ET_UNSUPP_FEATURE && is_journal_device(location)) {
        throw InputError(location.name() + " is an external journal, and holds no files");
    }
    const bool too_new =
        code == EXT2_ET_UNSUPP_FEATURE || code == EXT2_ET_RO_UNSUPP_FEATURE || code == EXT2_ET_REV_TOO_HIGH;
    throw InputError(fmt::format(
        "cannot open {}: {}; {}", location.name(), error_message(code),
        too_new ? "mount it and scan the mount point" : "if it is damaged, run e2fsck on a copy"));
}

}  // namespace

void check(errcode_t code) {
    if (code != 0) throw Damage(error_message(code));
}

std::optional<Bytes> ext_size_at(const std::string& path, Bytes offset) {
    ext2_filsys opened = nullptr;
    const errcode_t code = open_read_only({.path = path, .partition = {}, .offset = offset, .available = {}},
                                          EXT2_FLAG_SUPER_ONLY | EXT2_FLAG_JOURNAL_DEV_OK, opened);
    // Codes below the library's own are those of errno.
    if (code == EXT2_ET_BAD_MAGIC || code == EXT2_ET_SHORT_READ || (code != 0 && code < EXT2_ET_BASE))
        return std::nullopt;
    if (code != 0) return Bytes{0};
    const Bytes size = Bytes{opened->blocksize} * ext2fs_blocks_count(opened->super);
    ext2fs_free(opened);
    return size;
}

FileSystem::FileSystem(const Location& location) {
    initialize_ext2_error_table();
    refuse_if_mounted(location);
    ext2_filsys opened = nullptr;
    if (const errcode_t code = open_read_only(location, 0, opened)) refuse_unreadable(location, code);
    handle_.reset(opened);
    if (const Bytes needed = block() * blocks(); needed > location.available) {
        refuse_truncated(location, "but its file system has " + exact_size(needed));
    }
}

std::string FileSystem::type() const {
    const ext2_super_block& super = *handle_->super;
    if ((super.s_feature_incompat & (EXT3_FEATURE_INCOMPAT_EXTENTS | EXT4_FEATURE_INCOMPAT_FLEX_BG)) != 0) {
        return "ext4";
    }
    return (super.s_feature_compat & EXT3_FEATURE_COMPAT_HAS_JOURNAL) != 0 ? "ext3" : "ext2";
}

bool FileSystem::needs_recovery() const {
    return ext2fs_has_feature_journal_needs_recovery(handle_->super) != 0;
}

bool FileSystem::has_errors() const {
    return (handle_->super->s_state & (EXT2_VALID_FS | EXT2_ERROR_FS)) != EXT2_VALID_FS;
}

bool FileSystem::shares_blocks() const {
    return ext2fs_has_feature_shared_blocks(handle_->super) != 0;
}

bool FileSystem::is_internal(ext2_ino_t number, const ext2_inode& inode) const {
    const ext2_super_block& super = *handle_->super;
#ifdef EXT4_FEATURE_COMPAT_ORPHAN_FILE
    if (number == super.s_orphan_file_inum) return true;
#endif
    return (number < EXT2_FIRST_INODE(&super) && number != EXT2_ROOT_INO) ||
           number == super.s_prj_quota_inum || (inode.i_flags & EXT4_EA_INODE_FL) != 0;
}

FreeSpace FileSystem::read_free_space() const {
    check(ext2fs_read_block_bitmap(handle()));
    FreeSpace free;
    const blk64_t last = blocks() - 1;
    for (blk64_t at = handle_->super->s_first_data_block; at <= last;) {
        blk64_t start = 0;
        if (ext2fs_find_first_zero_block_bitmap2(handle_->block_map, at, last, &start) != 0) break;
        if (ext2fs_find_first_set_block_bitmap2(handle_->block_map, start, last, &at) != 0) at = last + 1;
        free.add_run(block() * (at - start));
    }
    return free;
}

}  // namespace fsshare::image
