#include "inode_table.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace fsshare::image {
namespace {

constexpr int blocks_per_read = 64;
// Each handle holds all group descriptors, and a disk gains nothing from many readers.
constexpr unsigned max_threads = 4;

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
    void read(dgrp_t group, std::vector<Inode>& inodes) {
        ext2_filsys handle = file_system_.handle();
        std::uint32_t left = handle->super->s_inodes_per_group;
        if (ext2fs_has_group_desc_csum(handle) != 0) {
            if (ext2fs_bg_flags_test(handle, group, EXT2_BG_INODE_UNINIT) != 0) return;
            left -= std::min(left, ext2fs_bg_itable_unused(handle, group));
        }
        const std::uint32_t used =
            handle->super->s_inodes_per_group - ext2fs_bg_free_inodes_count(handle, group);
        inodes.reserve(std::min(left, used));
        check(ext2fs_inode_scan_goto_blockgroup(scan_.get(), static_cast<int>(group)));
        for (; left > 0; --left) {
            ext2_ino_t number = 0;
            const errcode_t code = ext2fs_get_next_inode_full(
                scan_.get(), &number, room_.data(), static_cast<int>(room_.size() * sizeof(ext2_inode)));
            if (code != EXT2_ET_INODE_CSUM_INVALID && code != EXT2_ET_INODE_IS_GARBAGE) check(code);
            try {
                check(code);
                add(number, room_.front(), inodes);
            } catch (const Damage& damage) {
                inodes.push_back({.number = number,
                                  .kind = Inode::Kind::damaged,
                                  .damage = arena_.keep(std::string_view(damage.what()))});
            }
        }
    }

private:
    void add(ext2_ino_t number, ext2_inode& inode, std::vector<Inode>& inodes) {
        if (inode.i_links_count == 0 || (inode.i_mode & LINUX_S_IFMT) == 0) return;
        if (file_system_.is_internal(number, inode) ||
            (!LINUX_S_ISDIR(inode.i_mode) && !LINUX_S_ISREG(inode.i_mode))) {
            inodes.push_back({.number = number, .kind = Inode::Kind::other});
        } else if (LINUX_S_ISDIR(inode.i_mode)) {
            const bool encrypted = (inode.i_flags & EXT4_ENCRYPT_FL) != 0;
            inodes.push_back({.number = number,
                              .kind = encrypted ? Inode::Kind::encrypted_directory : Inode::Kind::directory});
        } else {
            file_system_.read_extents(number, inode, extents_);
            inodes.push_back(
                {.number = number, .size = {EXT2_I_SIZE(&inode)}, .extents = arena_.keep(extents_)});
        }
    }

    const FileSystem& file_system_;
    Arena& arena_;
    std::unique_ptr<ext2_struct_inode_scan, void (*)(ext2_inode_scan)> scan_{nullptr,
                                                                             ext2fs_close_inode_scan};
    std::vector<ext2_inode> room_;
    std::vector<Extent> extents_;
};

}  // namespace

InodeTable::InodeTable(const Location& location, const FileSystem& file_system, std::vector<Arena>& arenas)
    : per_group_(file_system.handle()->super->s_inodes_per_group),
      groups_(file_system.handle()->group_desc_count) {
    std::atomic<dgrp_t> next{0};
    const auto work = [&](const FileSystem& own, Arena& arena) {
        GroupReader reader(own, arena);
        for (dgrp_t group = next++; group < groups_.size(); group = next++) {
            reader.read(group, groups_[group]);
        }
    };
    arenas.resize(std::clamp(std::thread::hardware_concurrency(), 2U, max_threads));
    // Opening is not thread-safe either, so it is done here.
    std::vector<FileSystem> handles;
    while (handles.size() + 1 < arenas.size()) handles.emplace_back(location);
    std::vector<std::future<void>> helpers;
    for (std::size_t index = 0; index < handles.size(); ++index) {
        helpers.push_back(std::async(std::launch::async | std::launch::deferred, work,
                                     std::cref(handles[index]), std::ref(arenas[index + 1])));
    }
    work(file_system, arenas.front());
    for (std::future<void>& helper : helpers) helper.get();
}

Inode* InodeTable::find(ext2_ino_t number) {
    const std::size_t group = (number - 1) / per_group_;
    if (group >= groups_.size() || groups_[group].empty()) return nullptr;
    std::vector<Inode>& inodes = groups_[group];
    // Where no inode is missing in between, the place follows from the number.
    const std::size_t guess = number - inodes.front().number;
    if (guess < inodes.size() && inodes[guess].number == number) return &inodes[guess];
    const auto found = std::ranges::lower_bound(inodes, number, {}, &Inode::number);
    return found != inodes.end() && found->number == number ? &*found : nullptr;
}

}  // namespace fsshare::image
