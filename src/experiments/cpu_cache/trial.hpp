#pragma once

#include "fsshare/result/measurement.hpp"
#include "task.hpp"
#include "trash.hpp"

namespace fsshare::cpu_cache {

struct TrialPlan {
    /// Empty for none.
    Trash trash = {};
    /// Before every so many parts of the task.
    std::size_t trash_every = 1;
    /// Only the empty task keeps the timer's own cost, which it is there to show.
    bool with_timers_cost = false;
    std::vector<std::string> counters = {};
};

/// Warms the task up, and invokes it until the time is steady. That time is for one of the task's units.
[[nodiscard]] Measurement run_trial(Task& task, const TrialPlan& plan);

}  // namespace fsshare::cpu_cache
