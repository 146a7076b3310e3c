#pragma once

#include "fsshare/runner/forecast.hpp"
#include "fsshare/runner/runner.hpp"
#include "fsshare/runner/schedule.hpp"
#include "precision_tracker.hpp"

namespace fsshare {

/// Runs single rounds, with one fixture at a time, and feeds their times to the forecast and the precision
/// tracker.
class RoundRunner {
public:
    /// Called before each step with the time that the round still needs, and during a long one with its name.
    using Announce = std::function<void(Seconds, const std::string&)>;

    RoundRunner(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                const RunObserver& observer, const Elapsed& elapsed, Announce announce);
    RoundRunner(const RoundRunner&) = delete;
    RoundRunner& operator=(const RoundRunner&) = delete;
    ~RoundRunner();

    void run_round(std::size_t group, const RoundParts& parts, std::int64_t round);

    /// False if the group has a single setup that lasts through its rounds, and that is not built now.
    [[nodiscard]] bool is_built_for(const SetupGroup& group) const;
    /// How long a round takes once the group's lone setup is built.
    [[nodiscard]] Seconds time_for(const SetupGroup& group, const RoundParts& parts) const;

    [[nodiscard]] const Forecast& forecast() const { return forecast_; }
    [[nodiscard]] const PrecisionTracker& precision() const { return precision_; }
    [[nodiscard]] Bytes written() const { return written_; }
    /// What was written beyond the plan when the trial last ran.
    [[nodiscard]] Bytes written_beside(TrialId trial) const { return written_beside_[trial]; }
    [[nodiscard]] std::uint64_t trials_done() const { return trials_; }
    [[nodiscard]] std::unique_ptr<Fixture> take_fixture() { return std::move(fixture_); }

private:
    void build(std::size_t index, std::int64_t round);
    void act(TrialId trial, std::int64_t round);
    void inspect(const Setup& setup, std::int64_t round);
    /// Does the work, stores it if it is a trial, and returns how long all that took.
    Seconds step(std::optional<TrialId> trial, std::int64_t round,
                 const std::function<std::vector<Measurement>()>& work);

    const Plan& plan_;
    Experiment& experiment_;
    const RunObserver& observer_;
    const Elapsed& elapsed_;
    Announce announce_;
    Seed seed_;
    Forecast forecast_;
    PrecisionTracker precision_;
    std::vector<Bytes> written_beside_;
    std::unique_ptr<Fixture> fixture_;
    std::optional<std::size_t> standing_;
    Seconds left_of_round_{};
    Bytes written_;
    std::uint64_t builds_ = 0;
    std::uint64_t trials_ = 0;
};

/// The branches of a scenario's seed.
enum Purpose : std::uint8_t { group_order, trial_order, setup_contents, action_choices, build_choices };

}  // namespace fsshare
