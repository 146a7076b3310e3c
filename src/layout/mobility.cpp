#include "fsshare/layout/mobility.hpp"

#include <fmt/format.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "fsshare/base/text.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

/// No call tells a user whether ext4 has bigalloc. With it, even a small directory takes a whole cluster.
bool may_have_clusters(const std::string& directory) {
    struct stat status{};
    if (::stat(directory.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_blocks == 0)
        return true;
    const off_t allocated = status.st_blocks * static_cast<off_t>(sector.count);
    return allocated > status.st_size && (allocated / status.st_blksize) % 2 == 0;
}

/// By XFS_IOC_FSGEOMETRY_V4, whose header comes only with xfsprogs.
bool has_reflink(const File& file) {
    using Geometry = std::array<std::uint32_t, 28>;
    constexpr std::size_t flags = 23;
    constexpr std::uint32_t reflink = 1U << 20U;
    Geometry geometry{};
    return ::ioctl(file.descriptor(), _IOR('X', 124, Geometry), geometry.data()) == 0 &&
           (geometry[flags] & reflink) != 0;
}

Hindrance hindrance_on_ext(const Mount& mount, const std::optional<Device>& device) {
    // The mount table leaves out the options that the superblock sets.
    const std::string text =
        device ? read_attribute("/proc/fs/ext4/" + device->name + "/options").value_or("") : "";
    const std::vector<std::string_view> options = split(text, '\n');
    const auto has = [&options](std::string_view option) { return std::ranges::count(options, option) > 0; };
    if (!has("data=ordered") && !has("data=writeback") && !has("data=journal")) return Hindrance::no_journal;
    if (has("nobarrier")) return Hindrance::no_barriers;
    if (mount.type != "ext4") return Hindrance::no_extents;
    if (has("data=journal")) return Hindrance::journalled_data;
    if (has("dax") || has("dax=always")) return Hindrance::unmovable;
    if (device && fast_commits_lose_moves() && makes_fast_commits(*device)) return Hindrance::fast_commit;
    return may_have_clusters(mount.point) ? Hindrance::clusters : Hindrance::none;
}

}  // namespace

Hindrance hindrance_on(const File& file, const Mount& mount, const std::optional<Device>& device) {
    const Family family = type_named(mount.type).family;
    if (family == Family::ext) return hindrance_on_ext(mount, device);
    if (family == Family::btrfs) {
        if (is_kernel_before("5.13")) return Hindrance::old_btrfs;
        return std::ranges::count(split(mount.options, ','), "nobarrier") > 0 ? Hindrance::no_barriers
                                                                              : Hindrance::none;
    }
    if (family != Family::xfs || mount.options.find("rtdev=") != std::string::npos)
        return Hindrance::other_file_system;
    return has_reflink(file) ? Hindrance::none : Hindrance::no_reflink;
}

bool fast_commits_lose_moves() {
    return is_kernel_before("7.0");
}

bool makes_fast_commits(const Device& device) {
    const std::string counts = read_attribute("/proc/fs/ext4/" + device.name + "/fc_info").value_or("");
    return std::ranges::any_of(split(counts, '\n'), [](std::string_view line) {
        return (line.ends_with(" commits") || line.ends_with(" ineligible")) && !line.starts_with("0 ");
    });
}

unsigned traits_from_flags(int descriptor, std::string_view type) {
    unsigned flags = 0;
    if (::ioctl(descriptor, FS_IOC_GETFLAGS, &flags) != 0) flags = 0;
    bool movable = true;
    const Family family = type_named(type).family;
    if (family == Family::ext) {
        movable =
            (flags & FS_EXTENT_FL) != 0 && (flags & (FS_JOURNAL_DATA_FL | FS_ENCRYPT_FL | FS_DAX_FL)) == 0;
    } else if (fsxattr attributes{};
               family == Family::xfs && ::ioctl(descriptor, FS_IOC_FSGETXATTR, &attributes) == 0) {
        movable = (attributes.fsx_xflags & FS_XFLAG_NODEFRAG) == 0;
    }
    unsigned traits = movable ? 0 : FileLayout::immovable;
    if ((flags & (FS_IMMUTABLE_FL | FS_APPEND_FL | FS_VERITY_FL)) != 0) traits |= FileLayout::locked;
    if ((flags & FS_NOCOW_FL) != 0) traits |= FileLayout::no_cow;
    if ((flags & FS_ENCRYPT_FL) != 0) traits |= FileLayout::encrypted;
    return traits;
}

bool is_read_only(int descriptor) {
    // The threads of a walk have descriptors of their own.
    return ::access(fmt::format("/proc/thread-self/fd/{}", descriptor).c_str(), W_OK) != 0 && errno == EROFS;
}

Hindrance hindrance_for(unsigned traits, const Volume& volume) {
    const auto has = [traits](FileLayout::Trait trait) { return (traits & trait) != 0; };
    if (has(FileLayout::read_only)) return Hindrance::read_only;
    if (forbids_mending(volume.hindrance)) return volume.hindrance;
    if (has(FileLayout::locked)) return Hindrance::locked;
    if (has(FileLayout::encrypted)) return Hindrance::encrypted;
    if (has(FileLayout::immovable) && volume.kind().family == Family::xfs) return Hindrance::no_defrag;
    return has(FileLayout::immovable) && volume.hindrance == Hindrance::none ? Hindrance::unmovable
                                                                             : volume.hindrance;
}

}  // namespace fsshare
