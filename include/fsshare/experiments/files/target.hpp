#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/host/activity.hpp"
#include "fsshare/io/call_order.hpp"
#include "fsshare/storage/cold_start.hpp"
#include "fsshare/storage/scratch_files.hpp"

namespace fsshare::files {

/// The directory under test, and what has been found out about it.
struct Target {
    const File& directory;
    DeviceMonitor monitor;
    /// Of the file system.
    std::string type;
    /// The most that the kernel is sure to prefetch in one request.
    Bytes prefetch_part;
    bool in_memory = false;
    /// For a new file system: the directory that holds its image.
    const File* image_home = nullptr;
    Naming naming = Naming::unnamed;
    bool may_drop_caches = false;
    /// Known only if a workload writes with O_DIRECT.
    bool buffers_direct_writes = false;
    /// The performance counters to record.
    std::vector<std::string> counters = {};
    /// Null where it is another process's.
    ColdStart* cold_start = nullptr;
    /// Files were written or removed since the disk was last seen quiet. All targets on it share this.
    std::shared_ptr<bool> stirred = std::make_shared<bool>(true);

    /// Writes out all that waits, in the file system below an image too.
    void sync() const;
};

/// Its `naming` and `buffers_direct_writes` are still to be found out.
[[nodiscard]] Target target_in(const File& directory, const Host& host,
                               const std::vector<std::string>& counters);

[[nodiscard]] Bytes free_space(const Target& target);
[[nodiscard]] Bytes prefetch_part_of(const std::optional<Device>& device);

/// For its files and its company's, in blocks of that size, with an allowance for extent trees and the like.
[[nodiscard]] Bytes space_needed(const Workload& workload, Bytes block);
[[nodiscard]] std::uint64_t open_files_needed(const Workload& workload);

/// Before a run: throws InputError if the files would pass a limit of the process.
void check_process_limits(const Target& target, const Workload& workload);
/// Likewise for the free space and inodes.
void check_room(const Target& target, const Workload& workload);
void check_room_for_image(const Target& target, Bytes size);

/// During a run: waits for the last set's space to come back, and throws SystemError if it does not.
void wait_for_space(const Target& target, const WritePhase& phase);
void wait_for_space_of_image(const Target& target, Bytes size);

}  // namespace fsshare::files
