#include "inode_table.hpp"

#include <algorithm>
#include <atomic>

#include "fsshare/layout/reserve.hpp"
#include "inode_checksum.hpp"

namespace fsshare::image {
namespace {

constexpr int blocks_per_read = 64;

class GroupReader {
public:
    GroupReader(const FileSystem& file_system, Arena& arena)
        : file_system_(file_system),
          arena_(arena),
          // With less room than a whole inode, the library allocates for each.
          room_(units_covering({EXT2_INODE_SIZE(file_system.handle()->super) + 0U}, {sizeof(ext2_inode)})) {
        ext2_inode_scan opened = nullptr;
        check(ext2fs_open_inode_scan(file_system.handle(), blocks_per_read, &opened));
        scan_.reset(opened);
    }

    /// Asks for no more inodes than the group has in use, or the library would go on into the next.
    void read(dgrp_t group, InodeGroup& found) {
        ext2_filsys handle = file_system_.handle();
        std::uint32_t left = handle->super->s_inodes_per_group;
        if (ext2fs_has_group_desc_csum(handle) != 0) {
            if (ext2fs_bg_flags_test(handle, group, EXT2_BG_INODE_UNINIT) != 0) return;
            left -= std::min(left, ext2fs_bg_itable_unused(handle, group));
        }
        const std::uint32_t used =
            handle->super->s_inodes_per_group - ext2fs_bg_free_inodes_count(handle, group);
        reserve_to_fill(found.inodes, std::min(left, used));
        check(ext2fs_inode_scan_goto_blockgroup(scan_.get(), static_cast<int>(group)));
        for (; left > 0; --left) {
            ext2_ino_t number = 0;
            const errcode_t code = read_next(number);
            if (code != EXT2_ET_INODE_CSUM_INVALID && code != EXT2_ET_INODE_IS_GARBAGE) check(code);
            try {
                check(code);
                add(number, room_.front(), found);
            } catch (const Damage& damage) {
                found.inodes.push_back({.number = number, .kind = Inode::Kind::damaged});
                found.damage.emplace(number, damage.what());
            }
        }
    }

private:
    errcode_t read_next(ext2_ino_t& number) {
        ext2_filsys handle = file_system_.handle();
        const int flags = handle->flags;
        // For this call only, as the library must still verify the blocks of extent trees.
        if (quick_checksums_) handle->flags |= EXT2_FLAG_IGNORE_CSUM_ERRORS;
        const errcode_t code = ext2fs_get_next_inode_full(
            scan_.get(), &number, room_.data(), static_cast<int>(room_.size() * sizeof(ext2_inode)));
        handle->flags = flags;
        if (code != 0 || !quick_checksums_ || checksum_matches(handle, number, room_.front())) return code;
        return EXT2_ET_INODE_CSUM_INVALID;
    }

    void add(ext2_ino_t number, ext2_inode& inode, InodeGroup& found) {
        if ((inode.i_mode & LINUX_S_IFMT) == 0) return;
        const bool is_internal = file_system_.is_internal(number, inode);
        const bool is_file = LINUX_S_ISREG(inode.i_mode) && !is_internal;
        if (inode.i_links_count == 0) {
            if (is_file) {
                found.unlinked.push_back(
                    {number, sector * ext2fs_get_stat_i_blocks(file_system_.handle(), &inode)});
            }
        } else if (is_file) {
            file_system_.read_extents(number, inode, extents_);
            ++found.files;
            found.inodes.push_back({.number = number,
                                    .hard_linked = inode.i_links_count > 1,
                                    .size = {EXT2_I_SIZE(&inode)},
                                    .extents = arena_.keep(extents_)});
        } else {
            const bool is_directory = LINUX_S_ISDIR(inode.i_mode) && !is_internal;
            found.inodes.push_back(
                {.number = number, .kind = is_directory ? Inode::Kind::directory : Inode::Kind::other});
        }
    }

    const FileSystem& file_system_;
    Arena& arena_;
    bool quick_checksums_ = has_quick_checksums(file_system_.handle());
    std::unique_ptr<ext2_struct_inode_scan, void (*)(ext2_inode_scan)> scan_{nullptr,
                                                                             ext2fs_close_inode_scan};
    std::vector<ext2_inode> room_;
    std::vector<Extent> extents_;
};

}  // namespace

InodeTable::InodeTable(Readers& readers)
    : per_group_(readers.file_system().handle()->super->s_inodes_per_group),
      groups_(readers.file_system().handle()->group_desc_count) {
    std::atomic<dgrp_t> next{0};
    const auto work = [&](const FileSystem& file_system, Arena& arena) {
        GroupReader reader(file_system, arena);
        for (dgrp_t group = next++; group < groups_.size(); group = next++) {
            // Apart, as threads that grow neighbouring vectors would fight over a cache line.
            InodeGroup found;
            reader.read(group, found);
            groups_[group] = std::move(found);
        }
    };
    std::vector<std::future<void>> helpers = readers.start_helpers(work);
    work(readers.file_system(), readers.arena());
    for (std::future<void>& helper : helpers) helper.get();
}

std::size_t InodeTable::count_files() const {
    std::size_t count = 0;
    for (const InodeGroup& group : groups_) count += group.files;
    return count;
}

const std::string& InodeTable::damage_of(const Inode& damaged) const {
    return groups_[(damaged.number - 1) / per_group_].damage.at(damaged.number);
}

Inode* InodeTable::find(ext2_ino_t number) {
    const std::size_t group = (number - 1) / per_group_;
    if (group >= groups_.size() || groups_[group].inodes.empty()) return nullptr;
    std::vector<Inode>& inodes = groups_[group].inodes;
    if (number < inodes.front().number || number > inodes.back().number) return nullptr;
    // Numbers rise by at least one, so where few are missing, the two ends leave little to search.
    const auto count = std::ssize(inodes);
    const auto first = inodes.end() - std::min<std::ptrdiff_t>(count, inodes.back().number - number + 1);
    const auto last = inodes.begin() + std::min<std::ptrdiff_t>(count, number - inodes.front().number + 1);
    if (first->number == number) return &*first;
    const auto found = std::ranges::lower_bound(first, last, number, {}, &Inode::number);
    return found != last && found->number == number ? &*found : nullptr;
}

}  // namespace fsshare::image
