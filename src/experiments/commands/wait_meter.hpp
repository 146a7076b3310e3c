#pragma once

#include <optional>
#include "fsshare/base/quantity.hpp"

namespace fsshare::commands {

/// Finds out what this process's descendants wait for, by looking at the states of their threads now and
/// then. That needs no privilege and no setting of the kernel. All times are since their start.
class WaitMeter {
public:
    void look_if_due(Seconds time);
    [[nodiscard]] Seconds time_to_next_look(Seconds time) const;

    [[nodiscard]] Seconds for_storage() const { return blocked_; }
    /// What of the time in which they could run is not explained by the CPU time that they got.
    [[nodiscard]] Seconds for_a_cpu(Seconds cpu_time) const;
    /// When they first waited for storage; and when they first stayed awake from one look to the next.
    [[nodiscard]] std::optional<Seconds> first_blocked() const { return first_blocked_; }
    [[nodiscard]] std::optional<Seconds> first_busy() const { return first_busy_; }

private:
    static constexpr Seconds shortest_pause{0.005};

    Seconds last_look_{};
    Seconds next_look_ = shortest_pause;
    /// A stretch of time is shared out among the threads that are not simply asleep.
    Seconds blocked_{};
    Seconds runnable_{};
    /// The same stretch counts once for each runnable thread.
    Seconds runnable_threads_{};
    bool was_awake_ = false;
    std::optional<Seconds> first_blocked_;
    std::optional<Seconds> first_busy_;
};

}  // namespace fsshare::commands
