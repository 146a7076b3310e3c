#pragma once

#include "fsshare/runner/demand.hpp"
#include "fsshare/runner/forecast.hpp"
#include "fsshare/runner/runner.hpp"
#include "fsshare/runner/schedule.hpp"

namespace fsshare {

/// Plays the rounds that it is told to, with one fixture at a time, and learns from them.
class Stage {
public:
    /// `announce` is called before each step, with the time that the round still needs.
    Stage(const Plan& plan, const Scenario& scenario, Experiment& experiment, const RunObserver& observer,
          const Elapsed& elapsed, std::function<void(Seconds)> announce);

    void play(std::size_t visit, const Turns& turns, std::int64_t round);

    /// Whether a round of this visit needs no lone setup built first.
    [[nodiscard]] bool is_set_for(const Visit& visit) const;
    /// Of a round, once the stage is set.
    [[nodiscard]] Seconds time_for(const Visit& visit, const Turns& turns) const;

    [[nodiscard]] const Forecast& forecast() const { return forecast_; }
    [[nodiscard]] const Demand& demand() const { return demand_; }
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
    std::function<void(Seconds)> announce_;
    Seed seed_;
    Forecast forecast_;
    Demand demand_;
    std::unique_ptr<Fixture> fixture_;
    std::optional<std::size_t> standing_;
    Seconds left_of_round_{};
    std::uint64_t builds_ = 0;
    std::uint64_t trials_ = 0;
};

/// The branches of a scenario's seed.
enum Purpose : std::uint8_t { visit_order, trial_order, setup_contents, action_choices, build_choices };

}  // namespace fsshare
