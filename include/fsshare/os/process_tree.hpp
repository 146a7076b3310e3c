#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

// All of these are about the descendants of this process, which must have one thread and adopt orphans.

/// From here on, a descendant whose parent ends becomes our child, so that none can leave the tree.
void adopt_orphans();

/// The tree at one moment, by the states that the kernel keeps for its threads.
struct TreeState {
    std::vector<pid_t> processes;
    /// On a CPU, or waiting for one.
    std::uint32_t runnable = 0;
    /// In a sleep that no signal ends, which is how a thread waits for storage.
    std::uint32_t blocked = 0;
};

[[nodiscard]] TreeState look_at_descendants();

/// Waits for the children that have ended, and tells `on_end` of each with its status. False if none is left.
bool reap_children(const std::function<void(pid_t, int)>& on_end = {});

/// Sends SIGTERM to all, and SIGKILL to those that are left after `grace`. `meanwhile` is called as it waits.
void end_descendants(Seconds grace, const std::function<void()>& meanwhile);

/// One of the counts in /proc/self/io, such as `read_bytes`, for the descendants that were waited for.
[[nodiscard]] std::uint64_t io_of_descendants(const char* name);

/// What all descendants have done so far, those that still run included.
struct TreeProgress {
    Seconds cpu_time{};
    /// By their calls, whether or not those reached storage.
    Bytes moved;
};

[[nodiscard]] TreeProgress progress_of_descendants();

}  // namespace fsshare
