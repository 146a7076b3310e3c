#include "fsshare/host/mount.hpp"

#include <libmount.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

#include <memory>

#include "fsshare/base/error.hpp"

namespace fsshare {
namespace {

using MountTable = std::unique_ptr<libmnt_table, void (*)(libmnt_table*)>;

MountTable read_mount_table() {
    return {::mnt_new_table_from_file("/proc/self/mountinfo"), ::mnt_unref_table};
}

// By mount ID, because btrfs gives each subvolume a device number that no mount has.
libmnt_fs* entry_for(const MountTable& table, const File& file) {
    if (!table) return nullptr;
    struct statx status{};
    if (::statx(file.descriptor(), "", AT_EMPTY_PATH, STATX_MNT_ID, &status) == 0 &&
        (status.stx_mask & STATX_MNT_ID) != 0) {
        const std::unique_ptr<libmnt_iter, void (*)(libmnt_iter*)> position(::mnt_new_iter(MNT_ITER_FORWARD),
                                                                            ::mnt_free_iter);
        libmnt_fs* entry = nullptr;
        while (::mnt_table_next_fs(table.get(), position.get(), &entry) == 0) {
            if (static_cast<std::uint64_t>(::mnt_fs_get_id(entry)) == status.stx_mnt_id) return entry;
        }
        return nullptr;
    }
    const auto path = real_path(file.name());  // kernels before 5.8
    return path ? ::mnt_table_find_mountpoint(table.get(), path->c_str(), MNT_ITER_BACKWARD) : nullptr;
}

std::string text_or_empty(const char* text) {
    return text != nullptr ? text : "";
}

Mount mount_of_entry(libmnt_fs* entry) {
    return Mount{.point = text_or_empty(::mnt_fs_get_target(entry)),
                 .source = text_or_empty(::mnt_fs_get_source(entry)),
                 .type = text_or_empty(::mnt_fs_get_fstype(entry)),
                 .options = text_or_empty(::mnt_fs_get_options(entry))};
}

struct statfs file_system_status(const File& file) {
    struct statfs status{};
    ::fstatfs(file.descriptor(), &status);
    return status;
}

}  // namespace

std::optional<Mount> find_mount(const File& file) {
    const MountTable table = read_mount_table();
    libmnt_fs* entry = entry_for(table, file);
    if (entry == nullptr) return std::nullopt;
    return mount_of_entry(entry);
}

std::vector<Mount> mounts_of_type(const std::string& type) {
    const MountTable table = read_mount_table();
    const std::unique_ptr<libmnt_iter, void (*)(libmnt_iter*)> position(::mnt_new_iter(MNT_ITER_FORWARD),
                                                                        ::mnt_free_iter);
    std::vector<Mount> mounts;
    for (libmnt_fs* entry = nullptr;
         table && ::mnt_table_next_fs(table.get(), position.get(), &entry) == 0;) {
        if (text_or_empty(::mnt_fs_get_fstype(entry)) == type) mounts.push_back(mount_of_entry(entry));
    }
    return mounts;
}

bool is_mounted_once(const File& file) {
    const MountTable table = read_mount_table();
    libmnt_fs* entry = entry_for(table, file);
    if (entry == nullptr || text_or_empty(::mnt_fs_get_root(entry)) != "/") return false;
    const dev_t number = ::mnt_fs_get_devno(entry);
    return ::mnt_table_find_devno(table.get(), number, MNT_ITER_FORWARD) ==
           ::mnt_table_find_devno(table.get(), number, MNT_ITER_BACKWARD);
}

std::optional<File> upper_layer(const File& file) {
    if (file_system_magic(file) != OVERLAYFS_SUPER_MAGIC) return std::nullopt;
    const MountTable table = read_mount_table();
    libmnt_fs* entry = entry_for(table, file);
    char* value = nullptr;
    std::size_t length = 0;
    if (entry == nullptr || ::mnt_fs_get_option(entry, "upperdir", &value, &length) != 0) return std::nullopt;
    try {
        File upper = File::open(std::string(value, length), O_RDONLY | O_DIRECTORY);
        // Inside a container the same path may be something else; an overlay reports its upper layer's size.
        if (file_system_status(upper).f_blocks != file_system_status(file).f_blocks) return std::nullopt;
        return upper;
    } catch (const SystemError&) {
        return std::nullopt;
    }
}

std::uint32_t file_system_magic(const File& file) {
    return static_cast<std::uint32_t>(file_system_status(file).f_type);
}

std::uint32_t storage_magic(const File& file) {
    const std::optional<File> upper = upper_layer(file);
    return file_system_magic(upper ? *upper : file);
}

bool lacks_extents(const File& file) {
    unsigned flags = 0;
    return storage_magic(file) == EXT4_SUPER_MAGIC &&
           ::ioctl(file.descriptor(), FS_IOC_GETFLAGS, &flags) == 0 && (flags & FS_EXTENT_FL) == 0;
}

bool lives_in_memory(const File& file) {
    const std::uint32_t magic = file_system_magic(file);
    return magic == TMPFS_MAGIC || magic == RAMFS_MAGIC;
}

}  // namespace fsshare
