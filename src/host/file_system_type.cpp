#include "fsshare/host/file_system_type.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace fsshare {

Fetcher fetcher_on(const Host& host) {
    const std::string type = host.mount ? host.mount->type : "";
    const auto is_one_of = [&type](std::initializer_list<std::string_view> types) {
        return std::ranges::count(types, type) > 0;
    };
    if (type == "zfs") return Fetcher::zfs;
    if (is_one_of({"fuse", "fuseblk"}) || type.starts_with("fuse.") || type.starts_with("fuseblk.")) {
        return Fetcher::daemon;
    }
    if (is_one_of({"nfs", "nfs4", "cifs", "smb3", "9p", "virtiofs", "vboxsf", "prl_fs", "ceph", "lustre",
                   "gpfs", "beegfs", "pvfs2", "afs", "coda", "panfs", "wekafs"})) {
        return Fetcher::server;
    }
    // A container may hide the device of a local file system.
    const bool local = host.device || (host.mount && host.mount->in_memory) ||
                       is_one_of({"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs"});
    return local ? Fetcher::kernel : Fetcher::unknown;
}

}  // namespace fsshare
