#include "fsshare/volume/free_space.hpp"

#include <endian.h>
#include <linux/btrfs.h>
#include <linux/btrfs_tree.h>
#include <sys/ioctl.h>
#include <sys/statvfs.h>

#include <cstring>
#include <functional>
#include <map>

#include "fsshare/base/error.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/layout/fiemap.hpp"

namespace fsshare {
namespace {

using TakeItem = std::function<void(const btrfs_ioctl_search_header& key, const char* item)>;

/// Goes through one of btrfs's trees in the order of its keys.
bool search_tree(const File& root, std::uint64_t tree, const TakeItem& take) {
    btrfs_ioctl_search_args search{};
    btrfs_ioctl_search_key& key = search.key;
    key.tree_id = tree;
    key.max_objectid = key.max_offset = key.max_transid = UINT64_MAX;
    key.max_type = UINT8_MAX;
    while (true) {
        key.nr_items = UINT32_MAX;
        if (::ioctl(root.descriptor(), BTRFS_IOC_TREE_SEARCH, &search) != 0) return false;
        if (key.nr_items == 0) return true;
        btrfs_ioctl_search_header header{};
        for (const char* next = &search.buf[0]; key.nr_items > 0; --key.nr_items) {
            std::memcpy(&header, next, sizeof header);
            take(header, next + sizeof header);
            next += sizeof header + header.len;
        }
        key.min_objectid = header.objectid;
        key.min_type = header.type;
        key.min_offset = header.offset + 1;
    }
}

/// The gaps between the extents in the chunks for data, and as one more run, the space that no chunk has yet.
std::optional<FreeSpace> free_runs_of_btrfs(const File& root) {
    // For the end of each chunk, the end of the last extent that was seen in it.
    std::map<std::uint64_t, std::uint64_t> chunks;
    FreeSpace free;
    const auto take_chunk = [&chunks](const btrfs_ioctl_search_header& key, const char* item) {
        if (key.type != BTRFS_CHUNK_ITEM_KEY) return;
        btrfs_chunk chunk{};
        std::memcpy(&chunk, item, sizeof chunk);
        if ((le64toh(chunk.type) & BTRFS_BLOCK_GROUP_DATA) != 0)
            chunks[key.offset + le64toh(chunk.length)] = key.offset;
    };
    const auto take_extent = [&](const btrfs_ioctl_search_header& key, const char* /*item*/) {
        const auto chunk = chunks.upper_bound(key.objectid);
        if (key.type != BTRFS_EXTENT_ITEM_KEY || chunk == chunks.end() || key.objectid < chunk->second)
            return;
        free.add_run({key.objectid - chunk->second});
        chunk->second = key.objectid + key.offset;
    };
    if (!search_tree(root, BTRFS_CHUNK_TREE_OBJECTID, take_chunk) ||
        !search_tree(root, BTRFS_EXTENT_TREE_OBJECTID, take_extent))
        return std::nullopt;
    for (const auto& [end, taken] : chunks) free.add_run({end - taken});
    free.add_run(std::max(fullness_of(root).available, free.bytes) - free.bytes);
    return free;
}

}  // namespace

Fullness fullness_of(const File& root) {
    struct statvfs status{};
    if (::fstatvfs(root.descriptor(), &status) != 0)
        throw SystemError(errno, "cannot find the free space of " + root.name());
    const Bytes block{status.f_frsize};
    return {.used = block * (status.f_blocks - status.f_bfree), .available = block * status.f_bavail};
}

std::optional<FreeSpace> free_runs_of(const File& root) {
    return type_of_storage(root).family == Family::btrfs ? free_runs_of_btrfs(root) : read_free_space(root);
}

}  // namespace fsshare
