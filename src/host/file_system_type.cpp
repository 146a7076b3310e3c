#include "fsshare/host/file_system_type.hpp"

#include <linux/magic.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "fsshare/host/mount.hpp"

namespace fsshare {
namespace {

using enum FileSystemType::Trait;

constexpr unsigned of_every_ext = flushes_cheaply | yields_to_remount | lists_by_hash;

constexpr FileSystemType served(std::string_view name) {
    return {.name = name, .fetcher = Fetcher::server};
}

// Without a name, ZFS and older btrfs skip their log at a flush, and f2fs writes a whole checkpoint.
constexpr auto file_system_types = std::to_array<FileSystemType>({
    {"ext4", EXT4_SUPER_MAGIC, Fetcher::kernel, Family::ext, of_every_ext | delays_allocation, "e2fsprogs",
     "0"},
    {"ext3", 0, Fetcher::kernel, Family::ext, of_every_ext, "e2fsprogs"},
    {"ext2", 0, Fetcher::kernel, Family::ext, of_every_ext},
    {"xfs", XFS_SUPER_MAGIC, Fetcher::kernel, Family::xfs,
     delays_allocation | flushes_cheaply | has_extent_hints, "xfsprogs", "0"},
    {"btrfs", BTRFS_SUPER_MAGIC, Fetcher::kernel, Family::btrfs,
     delays_allocation | moves_what_is_written | yields_to_remount | has_subvolumes | has_logical_addresses,
     "btrfs-progs", "6.16"},
    {"f2fs", F2FS_SUPER_MAGIC, Fetcher::kernel, Family::other, moves_what_is_written | yields_to_remount},
    {"zfs", 0x2fc12fc1, Fetcher::zfs, Family::other, moves_what_is_written},
    {"bcachefs", 0xca451a4e, Fetcher::unknown, Family::other, moves_what_is_written},
    {"nilfs2", NILFS_SUPER_MAGIC, Fetcher::unknown, Family::other, moves_what_is_written},
    // One that answers FIEMAP almost always lies on a file system that delays allocation.
    {"overlay", 0, Fetcher::unknown, Family::other, delays_allocation | has_layers},
    {"fuse", 0, Fetcher::daemon},
    {"fuseblk", 0, Fetcher::daemon},
    served("nfs"),
    served("nfs4"),
    served("cifs"),
    served("smb3"),
    served("9p"),
    served("virtiofs"),
    served("vboxsf"),
    served("prl_fs"),
    served("ceph"),
    served("lustre"),
    served("gpfs"),
    served("beegfs"),
    served("pvfs2"),
    served("afs"),
    served("coda"),
    served("panfs"),
    served("wekafs"),
});

constexpr FileSystemType unknown_type{};

}  // namespace

const FileSystemType& type_named(std::string_view name) {
    // FUSE adds the name of its daemon after a dot.
    const auto* const found =
        std::ranges::find(file_system_types, name.substr(0, name.find('.')), &FileSystemType::name);
    return found != file_system_types.end() ? *found : unknown_type;
}

const FileSystemType& type_of_storage(const File& file) {
    const std::uint32_t magic = storage_magic(file);
    const auto* const found = std::ranges::find(file_system_types, magic, &FileSystemType::magic);
    return magic != 0 && found != file_system_types.end() ? *found : unknown_type;
}

Fetcher fetcher_on(const Host& host) {
    const Fetcher usual = type_named(host.mount ? host.mount->type : "").fetcher;
    const bool is_local = host.device || (host.mount && host.mount->in_memory);
    return usual == Fetcher::unknown && is_local ? Fetcher::kernel : usual;
}

bool is_kernel_before(const char* version) {
    utsname system{};
    return ::uname(&system) != 0 || ::strverscmp(&system.release[0], version) < 0;
}

}  // namespace fsshare
