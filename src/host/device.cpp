#include "fsshare/host/device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/btrfs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

std::optional<std::string> btrfs_directory(const File& file) {
    btrfs_ioctl_fs_info_args info{};
    if (file_system_magic(file) != BTRFS_SUPER_MAGIC ||
        ::ioctl(file.descriptor(), BTRFS_IOC_FS_INFO, &info) != 0) {
        return std::nullopt;
    }
    std::string uuid = fmt::format("{:02x}", fmt::join(info.fsid, ""));
    for (const std::size_t dash : {8U, 13U, 18U, 23U}) uuid.insert(dash, "-");
    return "/sys/fs/btrfs/" + uuid;
}

/// btrfs and FUSE read ahead by settings of their own, not by the device's.
std::string readahead_folder(const File& file, const std::optional<std::string>& btrfs,
                             const std::string& disk) {
    if (btrfs) return *btrfs + "/bdi";
    const dev_t number = file.status().st_dev;
    const std::string fuse = fmt::format("/sys/class/bdi/{}:{}-fuseblk", major(number), minor(number));
    return real_path(fuse) ? fuse : "/sys/block" + disk.substr(disk.rfind('/')) + "/queue";
}

std::uint32_t copies_on_btrfs(const std::string& directory) {
    // A parity profile may rewrite a whole stripe for one block.
    for (const auto& [profile, copies] : {std::pair{"raid6", 4U},
                                          {"raid1c4", 4U},
                                          {"raid1c3", 3U},
                                          {"raid5", 3U},
                                          {"raid10", 2U},
                                          {"raid1", 2U},
                                          {"dup", 2U}}) {
        if (real_path(directory + "/allocation/data/" + profile)) return copies;
    }
    return 1;
}

/// Also through the layers of device mapper and RAID.
bool has_cached_loop(const std::string& node) {
    const std::string disk = whole_disk(node);
    return read_number(disk + "/loop/dio") == 0U ||
           std::ranges::any_of(linked_entries(disk + "/slaves"), has_cached_loop);
}

}  // namespace

std::optional<Device> find_device(const File& file) {
    Device device;
    const auto btrfs = btrfs_directory(file);
    const dev_t number = file.status().st_dev;
    if (btrfs) {
        device.nodes = linked_entries(*btrfs + "/devices");
    } else if (const auto node =
                   real_path(fmt::format("/sys/dev/block/{}:{}", major(number), minor(number)))) {
        device.nodes = {*node};
    }
    if (device.nodes.empty()) return std::nullopt;

    std::vector<std::string> names;
    names.reserve(device.nodes.size());
    for (const std::string& node : device.nodes) names.push_back(node.substr(node.rfind('/') + 1));
    device.name = join(names, "+");

    const std::string disk = whole_disk(device.nodes.front());
    device.model = read_attribute(disk + "/device/model");
    device.scheduler = read_choice(disk + "/queue/scheduler");
    device.cached_loop = std::ranges::any_of(device.nodes, has_cached_loop);
    if (btrfs) device.copies = copies_on_btrfs(*btrfs);
    if (const auto rotational = read_number(disk + "/queue/rotational")) device.rotational = *rotational != 0;
    device.readahead_setting = readahead_folder(file, btrfs, disk) + "/read_ahead_kb";
    if (const auto kibibytes = read_number(device.readahead_setting)) device.readahead = 1_KiB * *kibibytes;
    return device;
}

std::optional<Bytes> direct_alignment(const File& file) {
#ifdef STATX_DIOALIGN
    struct statx status{};
    if (::statx(file.descriptor(), "", AT_EMPTY_PATH, STATX_DIOALIGN, &status) == 0 &&
        (status.stx_mask & STATX_DIOALIGN) != 0) {
        return status.stx_dio_offset_align != 0 ? std::optional(Bytes{status.stx_dio_offset_align})
                                                : std::nullopt;
    }
#endif
    // btrfs takes a misaligned call and buffers it silently, so its device's sector says nothing.
    // Its own sector is the block that statvfs gives.
    if (type_of_storage(file).family == Family::btrfs) return room_in(file).block;
    const std::uint32_t magic = file_system_magic(file);
    const std::optional<Device> device =
        magic == EXT4_SUPER_MAGIC || magic == XFS_SUPER_MAGIC ? find_device(file) : std::nullopt;
    const auto logical_block =
        device ? read_number(whole_disk(device->nodes.front()) + "/queue/logical_block_size") : std::nullopt;
    return Bytes{logical_block.value_or(4096)};
}

std::string whole_disk(const std::string& node) {
    return read_attribute(node + "/partition") ? node.substr(0, node.rfind('/')) : node;
}

}  // namespace fsshare
