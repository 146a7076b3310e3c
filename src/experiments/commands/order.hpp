#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "fsshare/base/fields.hpp"
#include "fsshare/host/bandwidth_limit.hpp"
#include "fsshare/os/child_process.hpp"
#include "fsshare/os/process_tree.hpp"
#include "fsshare/os/usage.hpp"
#include "output_pipe.hpp"
#include "own_figures.hpp"

namespace fsshare::commands {

using Moment = std::chrono::steady_clock::time_point;

enum class Role : std::uint8_t {
    /// It runs once, to its end.
    job,
    /// It is started again whenever it ends, and runs until it is told to stop.
    company,
    /// It runs until it is told to stop, and must not end before.
    server,
};

/// What company does once it is at work.
enum class Activity : std::uint8_t { nothing, computing, using_storage };

/// How company gets to work.
struct StartUp {
    Activity activity = Activity::using_storage;
    /// What storage has moved for it by then.
    Bytes storage;
};

/// One line for a shell, and how to run it.
struct Order {
    std::string command;
    std::string shell;
    Role role = Role::job;
    /// For a job to end, or for company to get to work.
    std::optional<Seconds> timeout = {};
    /// From SIGTERM to SIGKILL.
    Seconds grace{};
    /// What company is waited for. Without it, this start is only there to find that out.
    std::optional<StartUp> awaited = {};
    /// What goes before the shell.
    Texts prefix = {};
    const BandwidthLimit* limit = nullptr;
    /// Takes its supervisor to the folder to work in.
    std::function<void()> enter = {};
    /// Added to its environment.
    Fields variables = {};
    Texts counters = {};
    std::vector<OwnFigure> figures = {};
};

/// What became of an order, for its whole tree of processes. It is sent as it lies in memory.
struct Outcome {
    enum class Ending : std::uint8_t { done, failed, timed_out, could_not_start, lacks_a_figure };

    Ending ending = Ending::done;
    /// Of the shell, once that has ended.
    std::optional<ProcessEnd> shell;
    /// Since 1970.
    Seconds began{};
    Moment start;
    Moment end;
    /// When a job got to work, if it ever did.
    std::optional<Moment> at_work;
    /// The part of its time in which it ran, which for company leaves out the restarts.
    Seconds running{};
    std::int64_t restarts = 0;
    Usage usage;
    Seconds cpu_wait{};
    Seconds disk_wait{};
    TreeProgress in_all;
    /// Of company: what it was found doing before the timing; what it did from then until it was told to
    /// stop, and how long that was; and whether it was awake at the end.
    StartUp start_up{.activity = Activity::nothing, .storage = {}};
    TreeProgress progress;
    Seconds time_of_progress{};
    bool was_awake = false;
    std::array<std::optional<double>, 32> counts{};
    std::array<std::optional<double>, most_own_figures> figures{};
    Tail output;
    Tail errors;
    /// The programs that were left when its shell had ended, and that did nothing any more.
    Tail leftovers;
    /// Why it could not start, or lacks a figure.
    Tail cause;

    [[nodiscard]] Seconds time() const { return end - start; }
    [[nodiscard]] Seconds cpu_time() const { return usage.user_time + usage.system_time; }
};

/// For an outcome that is not `done`, or a server's last: what happened, and the end of the output.
[[nodiscard]] std::string failure_of(const Order& order, const Outcome& outcome);

}  // namespace fsshare::commands
