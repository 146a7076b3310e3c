#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fsshare/host/speed_change.hpp"
#include "fsshare/result/pairing.hpp"

namespace fsshare {

/// How fast the storage did one piece of work.
struct SpeedSample {
    /// Nothing for a gauge: the write that the probe makes, and that is repeated now and then.
    std::optional<TrialId> trial = {};
    Phase phase = Phase::read;
    /// When it began, since the run did; and what the run had moved in that phase by then.
    Seconds after{};
    Bytes after_bytes = {};
    Seconds time{};
    Bytes bytes = {};
};

/// Cuts a run into the stretches in which the storage kept one speed, by comparing each work with itself.
class SpeedStates {
public:
    /// A lower speed that has not lasted long enough to be more than a spell.
    struct Doubt {
        SpeedChange change;
        /// The work that shows it best.
        TrialId trial;
    };

    SpeedStates() = default;
    /// The samples are of one run, in order.
    SpeedStates(std::span<const SpeedSample> samples, std::optional<Seconds> time_limit);

    /// In the order of their times.
    [[nodiscard]] const std::vector<SpeedChange>& changes() const { return changes_; }
    [[nodiscard]] const std::vector<Doubt>& doubts() const { return doubts_; }

    /// How many changes came before the sample. Nothing if one may have come in the midst of it.
    [[nodiscard]] std::optional<std::size_t> state_of(const SpeedSample& sample) const;
    [[nodiscard]] bool is_of_last_state(const SpeedSample& sample) const;
    [[nodiscard]] bool is_in_doubt(const SpeedSample& sample) const;

private:
    struct Cut {
        Phase phase;
        Seconds after;
    };

    void search(std::span<const SpeedSample> samples, bool ends_the_run);

    Seconds lasting_{};
    std::vector<SpeedChange> changes_;
    std::vector<Doubt> doubts_;
    /// Each of those cuts its own phase, and the other unless that is seen to have kept its speed.
    std::vector<Cut> cuts_;
    std::vector<Cut> doubted_;
};

}  // namespace fsshare
