#include "defragmenter.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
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

bool can_defragment(const Mount& mount, const std::optional<Device>& device) {
    if (mount.type == "xfs" || mount.type == "btrfs") return true;
    if (mount.type != "ext4" || !device) return false;
    // The mount table leaves out the options that the superblock sets.
    const std::string options =
        read_attribute("/proc/fs/ext4/" + device->name + "/options").value_or("data=journal");
    const auto hinders = [](std::string_view option) {
        return option == "data=journal" || option == "dax" || option == "dax=always";
    };
    return std::ranges::none_of(split(options, '\n'), hinders) && !may_have_clusters(mount.point);
}

}  // namespace fsshare
