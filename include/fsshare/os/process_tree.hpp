#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "fsshare/base/quantity.hpp"
#include "fsshare/os/file.hpp"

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

/// Sends SIGTERM to each program in the tree, but not to the workers that it has forked: a server ends those
/// itself, in the right order.
void ask_programs_to_end();

/// Their names, each once.
[[nodiscard]] std::vector<std::string> programs_of(const std::vector<pid_t>& processes);

/// For as long as it lives, the kernel sends SIGTERM to our process group when we die, even of SIGKILL. That
/// takes one descendant that still has the descriptor which it inherits.
class Lifeline {
public:
    Lifeline();
    Lifeline(const Lifeline&) = delete;
    Lifeline& operator=(const Lifeline&) = delete;
    ~Lifeline();

private:
    File inherited_{-1, {}};
    File held_{-1, {}};
};

/// What all descendants have done so far, those that still run included.
struct TreeProgress {
    Seconds cpu_time{};
    /// By their calls, whether or not those reached storage.
    Bytes moved;
    std::uint64_t calls = 0;
    std::uint64_t write_calls = 0;
    /// From and for storage.
    Bytes read;
    Bytes written;

    /// A process that ends while the tree is looked at can be missed, so nothing goes below zero.
    [[nodiscard]] TreeProgress since(const TreeProgress& earlier) const;
};

[[nodiscard]] TreeProgress progress_of_descendants();

}  // namespace fsshare
