#pragma once

#include "fsshare/os/perf_counters.hpp"
#include "order.hpp"

namespace fsshare::commands {

[[nodiscard]] inline Moment now() {
    return std::chrono::steady_clock::now();
}

/// The processes of one order, as its supervisor sees them. None outlives this object.
class CommandTree {
public:
    /// Makes this process ready to start them. `socket` leads to fsshare.
    CommandTree(const Order& order, int socket, Outcome& outcome);
    CommandTree(const CommandTree&) = delete;
    CommandTree& operator=(const CommandTree&) = delete;
    ~CommandTree() { stop(); }

    void launch();
    /// Waits for output, the end of a process or the socket, but no longer than that. True if the socket has
    /// a message, or has ended.
    bool wait_for_news(std::optional<Seconds> longest);
    /// Takes note of those that have ended, and of a shell that has failed. False if none is left.
    bool reap();
    /// Ends them all.
    void stop();
    /// Throws away what they print for a moment.
    void drain();
    /// After they have ended: fills in what they used, and their figures.
    void sum_up();

    /// Whether the shell has ended at once, and so only started its work in the background.
    [[nodiscard]] bool was_a_launcher() const;
    [[nodiscard]] bool ends_in_the_background() const;
    [[nodiscard]] Moment launched() const { return launched_; }

private:
    void find_figures();

    const Order& order_;
    int socket_;
    Outcome& outcome_;
    Lifeline lifeline_;
    OutputPipe output_{outcome_.output, 1_MiB, !order_.figures.empty()};
    // Apart, because data that follows a message, as tar's does, would push it out of the tail. Of the usual
    // size, because past a user's quota of pipe memory the commands' own pipes would shrink.
    OutputPipe errors_{outcome_.errors, 64_KiB, !order_.figures.empty()};
    File children_;
    CounterGroup counters_{order_.counters, Counted::programs};
    pid_t shell_ = 0;
    Moment launched_;
    Seconds time_of_shell_{};
};

}  // namespace fsshare::commands
