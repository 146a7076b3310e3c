#include "fsshare/os/limits.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

// The result file, a folder and its marker, a ring, a file being reopened, and a look into /proc or /sys.
constexpr std::uint64_t spare_descriptors = 8;

std::uint64_t open_files_needed_for(std::uint64_t count) {
    // New descriptors take the lowest free numbers, around any that were inherited.
    int descriptor = 0;
    for (; count > 0; ++descriptor) {
        if (::fcntl(descriptor, F_GETFD) < 0) --count;
    }
    return static_cast<std::uint64_t>(descriptor);
}

const rlimit& inherited_open_file_limit() {
    static const rlimit inherited = [] {
        rlimit limit{};
        ::getrlimit(RLIMIT_NOFILE, &limit);
        return limit;
    }();
    return inherited;
}

}  // namespace

void restore_open_file_limit() {
    ::setrlimit(RLIMIT_NOFILE, &inherited_open_file_limit());
}

std::uint64_t raise_open_file_limit(std::uint64_t wanted) {
    rlimit limit = inherited_open_file_limit();
    ::getrlimit(RLIMIT_NOFILE, &limit);
    const rlim_t before = limit.rlim_cur;
    limit.rlim_cur = std::clamp<rlim_t>(wanted, before, limit.rlim_max);
    return ::setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : before;
}

void require_open_files(std::uint64_t count, std::string_view users, std::string_view fewer) {
    const std::uint64_t wanted = open_files_needed_for(count + spare_descriptors);
    if (const std::uint64_t limit = raise_open_file_limit(wanted); limit < wanted) {
        throw InputError(
            fmt::format("the limit on open files is {}, but a run with {} needs {}; raise it (ulimit -n), or "
                        "use fewer {}",
                        limit, users, wanted, fewer));
    }
}

bool is_out_of_descriptors(int error) {
    return error == EMFILE || error == ENFILE;
}

Bytes file_size_limit() {
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    return {limit.rlim_cur};
}

Room room_in(const File& directory) {
    struct statvfs status{};
    if (::fstatvfs(directory.descriptor(), &status) != 0) {
        const int number = errno;
        throw SystemError(number, "cannot find the free space of " + directory.name());
    }
    Room room{.bytes = {}, .files = {}, .block = {std::max<std::uint64_t>(status.f_frsize, 512)}};
    if (status.f_blocks > 0) room.bytes = Bytes{status.f_frsize} * status.f_bavail;
    if (status.f_files > 0) room.files = status.f_favail;
    return room;
}

bool wait_for_room(const File& directory, Bytes space) {
    constexpr Seconds patience{5};
    for (const Stopwatch watch; watch.elapsed() < patience; pause_for(Seconds(0.1))) {
        directory.sync_file_system();
        if (room_in(directory).bytes.value_or(space) >= space) return true;
    }
    return false;
}

std::optional<Bytes> available_memory() {
    const auto kibibytes = read_named_number("/proc/meminfo", "MemAvailable");
    return kibibytes ? std::optional(1_KiB * *kibibytes) : std::nullopt;
}

}  // namespace fsshare
