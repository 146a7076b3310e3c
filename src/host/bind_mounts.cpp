#include "fsshare/host/bind_mounts.hpp"

#include <fcntl.h>
#include <libmount.h>
#include <sys/stat.h>

#include <memory>

#include "fsshare/os/file.hpp"

namespace fsshare {

std::set<std::string> names_mounted_elsewhere(const File& file) {
    const dev_t device = file.status().st_dev;
    std::set<std::string> names;
    std::set<ino_t> namespaces;
    for (const std::string& process : File::open("/proc", O_RDONLY | O_DIRECTORY).entries("")) {
        const std::string folder = "/proc/" + process;
        struct stat space{};
        if (::stat((folder + "/ns/mnt").c_str(), &space) != 0 || namespaces.contains(space.st_ino)) continue;
        const std::unique_ptr<libmnt_table, void (*)(libmnt_table*)> table(
            ::mnt_new_table_from_file((folder + "/mountinfo").c_str()), ::mnt_unref_table);
        if (!table) continue;
        namespaces.insert(space.st_ino);
        const std::unique_ptr<libmnt_iter, void (*)(libmnt_iter*)> position(::mnt_new_iter(MNT_ITER_FORWARD),
                                                                            ::mnt_free_iter);
        for (libmnt_fs* entry = nullptr; ::mnt_table_next_fs(table.get(), position.get(), &entry) == 0;) {
            if (::mnt_fs_get_devno(entry) != device || ::mnt_fs_get_root(entry) == nullptr) continue;
            const std::string root = ::mnt_fs_get_root(entry);
            names.insert(root.substr(root.rfind('/') + 1));
        }
    }
    return names;
}

}  // namespace fsshare
