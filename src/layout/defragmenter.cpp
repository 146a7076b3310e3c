#include "defragmenter.hpp"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/layout/layout.hpp"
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

}  // namespace

bool can_always_defragment(std::string_view type) {
    return type == "xfs" || type == "btrfs";
}

bool can_defragment(const Mount& mount, const std::optional<Device>& device) {
    if (can_always_defragment(mount.type)) return true;
    if (mount.type != "ext4" || !device) return false;
    // The mount table leaves out the options that the superblock sets.
    const std::string options =
        read_attribute("/proc/fs/ext4/" + device->name + "/options").value_or("data=journal");
    const auto hinders = [](std::string_view option) {
        return option == "data=journal" || option == "dax" || option == "dax=always";
    };
    return std::ranges::none_of(split(options, '\n'), hinders) && !may_have_clusters(mount.point);
}

unsigned traits_from_flags(int descriptor, std::string_view type) {
    unsigned flags = 0;
    if (::ioctl(descriptor, FS_IOC_GETFLAGS, &flags) != 0) flags = 0;
    bool movable = true;
    if (type.starts_with("ext")) {
        movable =
            (flags & FS_EXTENT_FL) != 0 && (flags & (FS_JOURNAL_DATA_FL | FS_ENCRYPT_FL | FS_DAX_FL)) == 0;
    } else if (fsxattr attributes{};
               type == "xfs" && ::ioctl(descriptor, FS_IOC_FSGETXATTR, &attributes) == 0) {
        movable = (attributes.fsx_xflags & FS_XFLAG_NODEFRAG) == 0;
    }
    unsigned traits = movable ? 0 : FileLayout::immovable;
    if ((flags & (FS_IMMUTABLE_FL | FS_APPEND_FL)) != 0) traits |= FileLayout::locked;
    if ((flags & FS_NOCOW_FL) != 0) traits |= FileLayout::no_cow;
    return traits;
}

}  // namespace fsshare
