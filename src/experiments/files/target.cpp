#include "fsshare/experiments/files/target.hpp"

#include <fmt/format.h>

#include <bit>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/page_cache.hpp"

namespace fsshare::files {
namespace {

Bytes data_space(const WritePhase& phase, Bytes block) {
    return round_up(phase.pattern.file_size, std::max(block, phase.creation.extent_hint)) *
           phase.pattern.files;
}

Bytes with_allowance(Bytes data) {
    return data + data / 50 + 1_MiB;
}

std::string files_in(const Pattern& pattern) {
    return fmt::format("{} of {}", counted(pattern.files, "file"), exact_size(pattern.file_size));
}

std::string shortage(const Target& target, const std::string& what, bool is_one, Bytes needed) {
    return fmt::format("{} has {} free, but {} need{} {}", target.directory.name(),
                       rounded_size(free_space(target)), what, is_one ? "s" : "", rounded_size(needed));
}

// Writing without it could fill the disk under its other users.
void wait_for(const Target& target, Bytes space, const std::string& what, bool is_one) {
    if (free_space(target) < space && (!wait_for_room(target.directory, space) || free_space(target) < space))
        throw SystemError(ENOSPC, shortage(target, what, is_one, with_allowance(space)));
}

std::string smaller_size(Bytes most) {
    if (most < 4_KiB) return "use fewer files, or another --dir";
    return "try --set file_size=" + size_to_type({std::bit_floor(most.count)});
}

/// A folder takes two for itself and its marker, and a thread one for its ring.
std::uint64_t descriptors_for_each_file(const Workload& workload) {
    const WritePhase write = write_phase(workload);
    const bool threads = write.pattern.sharing == Sharing::parallel ||
                         read_phase(workload).pattern.sharing == Sharing::parallel;
    return 1U + (write.creation.directory_each ? 2U : 0U) +
           (threads && write.method.engine == EngineKind::io_uring ? 1U : 0U);
}

}  // namespace

void Target::sync() const {
    directory.sync_file_system();
    if (image_home != nullptr) image_home->sync_file_system();
}

Target target_in(const File& directory, const Host& host, const std::vector<std::string>& counters) {
    return {.directory = directory,
            .monitor = DeviceMonitor(host.device),
            .type = host.mount ? host.mount->type : "this file system",
            .prefetch_part = prefetch_part_of(host.device),
            .in_memory = host.mount && host.mount->in_memory,
            .may_drop_caches = may_drop_caches(),
            .counters = counters};
}

Bytes free_space(const Target& target) {
    const Bytes free = room_in(target.directory).bytes.value_or(Bytes::max());
    // tmpfs may promise more than the machine has, and ramfs has no limit at all.
    return target.in_memory ? std::min(free, available_memory().value_or(free)) : free;
}

Bytes prefetch_part_of(const std::optional<Device>& device) {
    const Bytes readahead = device ? device->readahead.value_or(Bytes{0}) : Bytes{0};
    return readahead > Bytes{0} ? readahead : 64_KiB;
}

Bytes space_needed(const Workload& workload, Bytes block) {
    const CompanyPlan company = company_plan(workload);
    // A writer that begins again may not get its old space back at once.
    const std::uint64_t company_files = company.threads() + company.writers.pattern.files;
    return with_allowance((data_space(write_phase(workload), block) +
                           round_up(company.writers.pattern.file_size, block) * company_files) *
                          clients_plan(workload).count);
}

std::uint64_t open_files_needed(const Workload& workload) {
    return write_phase(workload).pattern.files * descriptors_for_each_file(workload) +
           company_plan(workload).threads();
}

void check_process_limits(const Target& target, const Workload& workload) {
    const Pattern pattern = write_phase(workload).pattern;
    const std::size_t counters = target.counters.size();
    require_open_files(open_files_needed(workload) + counters,
                       counted(pattern.files + company_plan(workload).threads(), "file") +
                           (counters > 0 ? " and " + counted(counters, "counter") : ""),
                       "files");
    const ClientsPlan clients = clients_plan(workload);
    const std::uint32_t sharers = clients.shared_file == SharedFile::none ? 1 : clients.count;
    if (const Bytes limit = file_size_limit(); limit < pattern.file_size * sharers) {
        throw InputError(fmt::format(
            "the limit on file size is {}, but the files have {}; raise it (ulimit -f), or {}",
            exact_size(limit), exact_size(pattern.file_size * sharers), smaller_size(limit / sharers)));
    }
}

void check_room(const Target& target, const Workload& workload) {
    const WritePhase phase = write_phase(workload);
    Pattern all = phase.pattern;
    all.files = (all.files + company_plan(workload).threads()) * clients_plan(workload).count;
    const Room room = room_in(target.directory);
    if (const Bytes free = free_space(target), needed = space_needed(workload, room.block); free < needed) {
        throw InputError(shortage(target, files_in(all), all.files == 1, needed) + "; " +
                         (phase.creation.extent_hint > all.file_size ? "use a smaller extent_hint"
                                                                     : smaller_size(free / 2 / all.files)));
    }
    if (room.files && *room.files < all.files) {
        throw InputError(fmt::format("{} has {} free, too few for {}; use fewer files",
                                     target.directory.name(), counted(*room.files, "inode"),
                                     counted(all.files, "file")));
    }
}

void check_room_for_image(const Target& target, Bytes size) {
    if (free_space(target) < with_allowance(size)) {
        throw InputError(shortage(target, "the image for a new file system", true, with_allowance(size)) +
                         "; use a smaller volume_size, or another --dir");
    }
    if (const Bytes limit = file_size_limit(); limit < size) {
        throw InputError(fmt::format(
            "the limit on file size is {}, but the image for a new file system has {}; raise it (ulimit -f)",
            exact_size(limit), exact_size(size)));
    }
}

void wait_for_space(const Target& target, const WritePhase& phase) {
    wait_for(target, data_space(phase, room_in(target.directory).block), files_in(phase.pattern),
             phase.pattern.files == 1);
}

void wait_for_space_of_image(const Target& target, Bytes size) {
    wait_for(target, size, "the image for a new file system", true);
}

}  // namespace fsshare::files
