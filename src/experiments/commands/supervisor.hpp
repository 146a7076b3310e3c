#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

#include "fsshare/base/fields.hpp"
#include "fsshare/host/bandwidth_limit.hpp"
#include "fsshare/os/child_process.hpp"
#include "fsshare/os/process_tree.hpp"
#include "fsshare/os/usage.hpp"
#include "output_pipe.hpp"

namespace fsshare::commands {

using Moment = std::chrono::steady_clock::time_point;

/// Company starts so much earlier, so that it is at work when the timing starts.
constexpr std::chrono::milliseconds head_start{50};

/// One line for sh, and how to run it.
struct Order {
    std::string command;
    /// It is started again whenever it ends, and runs until it is told to stop.
    bool is_company = false;
    std::optional<Seconds> timeout = {};
    /// From SIGTERM to SIGKILL.
    Seconds grace{};
    /// What goes before `sh`.
    Texts prefix = {};
    const BandwidthLimit* limit = nullptr;
    /// Added to its environment.
    Fields variables = {};
    Texts counters = {};
};

/// What became of an order, for its whole tree of processes. It is sent as it lies in memory.
struct Outcome {
    enum class Ending : std::uint8_t { done, failed, timed_out, could_not_start };

    Ending ending = Ending::done;
    /// Of the shell, once that has ended.
    std::optional<ProcessEnd> shell;
    /// Since 1970.
    Seconds began{};
    Moment start;
    Moment end;
    /// The part of that time in which it ran, which for company leaves out the restarts.
    Seconds running{};
    std::int64_t restarts = 0;
    Usage usage;
    Seconds cpu_wait{};
    Seconds disk_wait{};
    Bytes read;
    Bytes written;
    /// Of company: what it did from the end of its head start until it was told to stop, and how long that
    /// was.
    TreeProgress progress;
    Seconds time_of_progress{};
    std::uint64_t write_calls = 0;
    std::array<std::optional<double>, 32> counts{};
    Tail output;
    /// The end of its standard error, or why it could not start.
    Tail errors;

    [[nodiscard]] Seconds time() const { return end - start; }
    [[nodiscard]] Seconds cpu_time() const { return usage.user_time + usage.system_time; }
};

/// The job of a `ForkedProcess`. It sends a byte when it is ready, waits for the `Moment` to start at, runs
/// the order and sends the `Outcome`. If the socket ends first, it stops the command. No process of the
/// command outlives it.
void supervise(const Order& order, int socket);

}  // namespace fsshare::commands
