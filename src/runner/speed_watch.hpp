#pragma once

#include "bench.hpp"

namespace fsshare {

/// Follows the storage's speed during an execution.
class SpeedWatch {
public:
    SpeedWatch(Bench& bench, const Surroundings& surroundings, std::optional<Seconds> time_limit)
        : bench_(bench), surroundings_(surroundings), time_limit_(time_limit) {}

    /// Searching after every one of very many trials would take quadratic time.
    [[nodiscard]] bool is_due() const { return bench_.speeds.size() > searched_ + searched_ / 32; }
    const SpeedStates& search();

    /// A run that would end in a slow spell repeats this trial until the spell is over or has lasted.
    [[nodiscard]] std::optional<TrialId> trial_to_repeat();

    /// The probe may have used up a write cache before any trial ran. Only its own write can show that.
    void gauge_if_due();

private:
    Bench& bench_;
    const Surroundings& surroundings_;
    std::optional<Seconds> time_limit_;
    SpeedStates states_;
    std::size_t searched_ = 0;
    std::optional<Seconds> repeating_since_;
    Seconds next_gauge_{};
    int gauges_ = 0;
};

}  // namespace fsshare
