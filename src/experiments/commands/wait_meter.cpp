#include "wait_meter.hpp"

#include <algorithm>
#include <utility>

#include "fsshare/os/process_tree.hpp"
#include "fsshare/os/usage.hpp"

namespace fsshare::commands {

void WaitMeter::look_if_due(Seconds time) {
    if (time < next_look_) return;
    const auto cpu_time = [] {
        const Usage usage = process_usage();
        return usage.user_time + usage.system_time;
    };
    const Seconds before = cpu_time();
    const TreeState state = look_at_descendants();
    const Seconds stretch = time - last_look_;
    if (const double awake = state.runnable + state.blocked; awake > 0) {
        blocked_ += stretch * (state.blocked / awake);
        runnable_ += stretch * (state.runnable / awake);
        runnable_threads_ += stretch * state.runnable;
    }
    if (state.blocked > 0 && !first_blocked_) first_blocked_ = last_look_;
    const bool is_awake = state.runnable + state.blocked > 0;
    if (std::exchange(was_awake_, is_awake) && is_awake && !first_busy_) first_busy_ = last_look_;
    // Looking takes at most a hundredth of one CPU.
    last_look_ = time;
    next_look_ = time + std::max(shortest_pause, (cpu_time() - before) * 100);
}

Seconds WaitMeter::time_to_next_look(Seconds time) const {
    return std::clamp(next_look_ - time, Seconds{}, Seconds(0.1));
}

Seconds WaitMeter::for_a_cpu(Seconds cpu_time) const {
    return runnable_threads_ > cpu_time ? runnable_ * (1 - cpu_time / runnable_threads_) : Seconds{};
}

}  // namespace fsshare::commands
