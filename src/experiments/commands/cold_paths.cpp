#include "cold_paths.hpp"

#include <unistd.h>

#include <filesystem>

#include "fsshare/base/error.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/os/signals.hpp"
#include "readings.hpp"

namespace fsshare::commands {
namespace {

struct ColdTally {
    Bytes size;
    Bytes resident;
    std::int64_t unchecked = 0;

    void add_file(const std::string& path, int flags) {
        stop_if_asked();
        const File file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | flags), path);
        if (file.descriptor() < 0) {
            if (errno != ENOENT) ++unchecked;
            return;
        }
        const struct stat status = file.status();
        if (!S_ISREG(status.st_mode)) return;
        size += Bytes{static_cast<std::uint64_t>(status.st_size)};
        // The kernel shows what is cached only to the owner and to those who may write.
        ::posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
        const bool may_look = status.st_uid == ::geteuid() ||
                              ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0 || ::geteuid() == 0;
        if (const std::optional<Bytes> stayed = may_look ? resident_bytes(file) : std::nullopt) {
            resident += *stayed;
        } else {
            ++unchecked;
        }
    }

    void add_directory(const std::filesystem::path& directory) {
        std::error_code failure;
        for (std::filesystem::directory_iterator entry(directory, failure), end; !failure && entry != end;
             entry.increment(failure)) {
            std::error_code gone;
            const std::filesystem::file_status status = entry->symlink_status(gone);
            if (is_directory(status)) add_directory(entry->path());
            if (is_regular_file(status)) add_file(entry->path(), O_NOFOLLOW);
        }
        if (failure) ++unchecked;
    }
};

ColdTally evict_all(const Texts& paths) {
    ColdTally tally;
    for (const std::string& path : paths) {
        struct stat status{};
        if (::stat(path.c_str(), &status) != 0) {
            const int number = errno;
            throw SystemError(number, "cannot make " + path + " cold");
        }
        if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
            throw SystemError(EINVAL, "cannot make " + path + " cold, as it is no file or directory");
        // Dirty pages cannot be dropped.
        File::open(path, O_RDONLY | O_NONBLOCK).sync_file_system();
        if (S_ISDIR(status.st_mode)) {
            tally.add_directory(path);
        } else {
            tally.add_file(path, 0);
        }
    }
    return tally;
}

}  // namespace

bool is_on_another_disk(const std::string& path, const Place& place) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || status.st_dev == place.directory().status().st_dev)
        return false;
    // Each subvolume of btrfs has a number of its own.
    const File folder(
        ::open(S_ISDIR(status.st_mode) ? path.c_str()
                                       : std::filesystem::path(path).replace_filename(".").c_str(),
               O_RDONLY | O_DIRECTORY | O_CLOEXEC),
        path);
    const std::optional<Device> device = folder.descriptor() >= 0 ? find_device(folder) : std::nullopt;
    const std::optional<Device>& watched = place.host().device;
    return !device || !watched || device->name != watched->name;
}

Fields make_cold(const Texts& paths) {
    if (paths.empty()) return {};
    ColdTally tally = evict_all(paths);
    // The readahead of a command that was stopped may still have been in flight.
    if (tally.resident > Bytes{0}) {
        pause_for(Seconds(0.1));
        tally = evict_all(paths);
    }
    return {{.name = reading::cold_bytes, .value = tally.size},
            {.name = reading::resident, .value = tally.resident},
            {.name = reading::unchecked_files, .value = tally.unchecked}};
}

}  // namespace fsshare::commands
