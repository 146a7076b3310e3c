#include "fsshare/experiments/files/target.hpp"

#include <fmt/format.h>

#include <bit>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare::files {
namespace {

constexpr Seconds space_patience{5};
constexpr Seconds space_poll{0.1};

Bytes data_space(const Target& target, const WritePhase& phase) {
    const Bytes unit = std::max(room_in(target.directory).block, phase.creation.extent_hint);
    return round_up(phase.pattern.file_size, unit) * phase.pattern.files;
}

Bytes free_space(const Target& target) {
    const Bytes free = room_in(target.directory).bytes.value_or(Bytes::max());
    // tmpfs may promise more than the machine has, and ramfs has no limit at all.
    return target.in_memory ? std::min(free, available_memory().value_or(free)) : free;
}

std::string shortage(const Target& target, const WritePhase& phase, Bytes free) {
    const Pattern& pattern = phase.pattern;
    return fmt::format("{} has {} free, but {} of {} need{} {}", target.directory.name(), rounded_size(free),
                       counted(pattern.files, "file"), exact_size(pattern.file_size),
                       pattern.files == 1 ? "s" : "", rounded_size(space_needed(target, phase)));
}

std::string smaller_size(Bytes most) {
    if (most < 4_KiB) return "use fewer files, or another --dir";
    std::string size = exact_size({std::bit_floor(most.count)});
    std::erase(size, ' ');
    return "try --set file_size=" + size;
}

/// A folder takes two for itself and its marker, and a thread one for its ring.
std::uint64_t descriptors_for_each_file(const Workload& workload) {
    const WritePhase write = write_phase(workload);
    const bool threads = write.pattern.sharing == Sharing::parallel ||
                         read_phase(workload).pattern.sharing == Sharing::parallel;
    return 1U + (write.creation.directory_each ? 2U : 0U) +
           (threads && write.method.engine == EngineKind::io_uring ? 1U : 0U);
}

void check_process_limits(const Pattern& pattern, std::uint64_t descriptors_each, std::size_t counters) {
    require_open_files(
        pattern.files * descriptors_each + counters,
        counted(pattern.files, "file") + (counters > 0 ? " and " + counted(counters, "counter") : ""),
        "files");
    if (const Bytes limit = file_size_limit(); limit < pattern.file_size) {
        throw InputError(
            fmt::format("the limit on file size is {}, but the files have {}; raise it (ulimit -f), or {}",
                        exact_size(limit), exact_size(pattern.file_size), smaller_size(limit)));
    }
}

}  // namespace

Bytes space_needed(const Target& target, const WritePhase& phase) {
    const Bytes data = data_space(target, phase);
    return data + data / 50 + 1_MiB;
}

void check_room(const Target& target, const Workload& workload) {
    const WritePhase phase = write_phase(workload);
    const Pattern& pattern = phase.pattern;
    check_process_limits(pattern, descriptors_for_each_file(workload), target.counters.size());
    if (const Bytes free = free_space(target); free < space_needed(target, phase)) {
        throw InputError(shortage(target, phase, free) + "; " +
                         (phase.creation.extent_hint > pattern.file_size
                              ? "use a smaller extent_hint"
                              : smaller_size(free / 2 / pattern.files)));
    }
    if (const auto inodes = room_in(target.directory).files; inodes && *inodes < pattern.files) {
        throw InputError(fmt::format("{} has {} free, too few for {}; use fewer files",
                                     target.directory.name(), counted(*inodes, "inode"),
                                     counted(pattern.files, "file")));
    }
}

// btrfs and XFS free a removed file's space late.
// Writing without it could fill the disk under its other users.
void wait_for_space(const Target& target, const WritePhase& phase) {
    const Stopwatch waiting;
    while (free_space(target) < data_space(target, phase)) {
        if (waiting.elapsed() > space_patience) {
            throw SystemError(ENOSPC, shortage(target, phase, free_space(target)));
        }
        pause_for(space_poll);
        target.directory.sync_file_system();
    }
}

}  // namespace fsshare::files
