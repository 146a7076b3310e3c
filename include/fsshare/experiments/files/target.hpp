#pragma once

#include <optional>
#include <string>

#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/host/activity.hpp"
#include "fsshare/io/call_order.hpp"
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
    Naming naming = Naming::unnamed;
    bool may_drop_caches = false;
    /// Known only if a workload writes with O_DIRECT.
    bool buffers_direct_writes = false;
    /// The performance counters to record.
    std::vector<std::string> counters = {};
};

/// With an allowance for extent trees, checksums and the like.
[[nodiscard]] Bytes space_needed(const Target& target, const WritePhase& phase);

/// Before a run: throws InputError if a set of files would pass a process limit or the free space.
void check_room(const Target& target, const Workload& workload);

/// During a run: waits for the last set's space to come back, and throws SystemError if it does not.
void wait_for_space(const Target& target, const WritePhase& phase);

}  // namespace fsshare::files
