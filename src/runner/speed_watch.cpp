#include "speed_watch.hpp"

#include <algorithm>

#include "fsshare/storage/probe.hpp"

namespace fsshare {

const SpeedStates& SpeedWatch::search() {
    searched_ = bench_.speeds.size();
    states_ = SpeedStates(bench_.speeds, time_limit_);
    return states_;
}

std::optional<TrialId> SpeedWatch::trial_to_repeat() {
    // A command that no longer waits for the disk says nothing more about it.
    constexpr Seconds patience{90};
    if (states_.doubts().empty()) return std::nullopt;
    const Seconds now = surroundings_.clock();
    if (!repeating_since_) repeating_since_ = now;
    return now - *repeating_since_ < patience ? std::optional(states_.doubts().front().trial) : std::nullopt;
}

void SpeedWatch::gauge_if_due() {
    constexpr int most_gauges = 6;
    constexpr Seconds least_pause{3};
    constexpr double caution = 20;
    const Spent before = bench_.budget.spent();
    if (!surroundings_.gauge || gauges_ == most_gauges || before.time < next_gauge_ ||
        !bench_.budget.allows({.seconds = least_pause.count(), .written = gauge_size.real() * caution},
                              before))
        return;
    ++gauges_;
    if (const std::optional<Seconds> took = surroundings_.gauge()) {
        bench_.speeds.push_back({.phase = Phase::write,
                                 .after = before.time,
                                 .after_bytes = before.written,
                                 .time = *took,
                                 .bytes = gauge_size});
        bench_.budget.count(gauge_size, {});
    }
    next_gauge_ = before.time + std::max(least_pause, (surroundings_.clock() - before.time) * caution);
}

}  // namespace fsshare
