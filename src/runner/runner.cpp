#include "fsshare/runner/runner.hpp"

#include <numeric>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/runner/forecast.hpp"
#include "fsshare/runner/schedule.hpp"

namespace fsshare {
namespace {

// The branches of a scenario's seed.
enum Purpose : std::uint8_t { visit_order, trial_order, setup_contents, action_choices, build_choices };

class Run {
public:
    Run(const Plan& plan, const Scenario& scenario, Experiment& experiment, const RunObserver& observer)
        : plan_(plan),
          scenario_(scenario),
          experiment_(experiment),
          observer_(observer),
          seed_(scenario.seed),
          forecast_(plan, scenario.warmup + scenario.rounds) {}

    std::unique_ptr<Fixture> run() {
        std::vector<std::size_t> visits(plan_.visits.size());
        std::iota(visits.begin(), visits.end(), std::size_t{0});
        shuffle(visits, seed_ / visit_order);
        for (const std::size_t visit : visits) {
            for (std::int64_t round = -scenario_.warmup; round < scenario_.rounds; ++round) {
                run_round(visit, round);
            }
        }
        return std::move(fixture_);
    }

private:
    void run_round(std::size_t visit_index, std::int64_t round) {
        const Visit& visit = plan_.visits[visit_index];
        for (const Turn& turn : order_of_round(plan_, visit, round, seed_ / trial_order / visit_index)) {
            const bool builds = visit.rebuilds_each_round() || round == -scenario_.warmup;
            if (builds) build(turn.setup, round);
            for (const TrialId trial : turn.actions) act(trial, round);
            if (builds) inspect(plan_.setups[turn.setup], round);
        }
    }

    void inspect(const Setup& setup, std::int64_t round) {
        Inspection inspection{.trials = setup.actions, .round = round, .readings = fixture_->inspect()};
        if (setup.timed_build) inspection.trials.push_back(*setup.timed_build);
        observer_.after_inspection(inspection);
    }

    void build(std::size_t index, std::int64_t round) {
        const Setup& setup = plan_.setups[index];
        const Seed seed = seed_ / setup_contents / builds_++;
        forecast_.built(index, step(setup.timed_build, round, [&] {
                            fixture_.reset();  // first, so that two never exist at once
                            fixture_ = experiment_.new_fixture(setup.workload, seed);
                            return fixture_->build(setup.timed_build.has_value(),
                                                   seed_ / build_choices / static_cast<std::uint64_t>(round));
                        }));
    }

    void act(TrialId trial, std::int64_t round) {
        const Seed seed = seed_ / action_choices / static_cast<std::uint64_t>(round);
        forecast_.acted(
            trial, step(trial, round, [&] { return fixture_->act(plan_.trials[trial].workload, seed); }));
    }

    /// Does the work, stores it if it is a trial, and returns how long all that took.
    template <typename Function>
    Seconds step(std::optional<TrialId> trial, std::int64_t round, const Function& work) {
        stop_if_asked();
        const Stopwatch watch;
        observer_.before_step(
            {.elapsed = started_.elapsed(), .left = forecast_.time_left(), .trials_done = trials_});
        const int continued = times_continued();
        std::vector<Measurement> measurements = work();
        if (trial) {
            for (Measurement& measurement : measurements) {
                if (times_continued() != continued) measurement.readings.set(reading::paused, true);
            }
            observer_.after_trial({.trial = *trial, .round = round, .measurements = std::move(measurements)});
            ++trials_;
        }
        return watch.elapsed();
    }

    const Plan& plan_;
    const Scenario& scenario_;
    Experiment& experiment_;
    const RunObserver& observer_;
    Seed seed_;
    Forecast forecast_;
    Stopwatch started_;
    std::unique_ptr<Fixture> fixture_;
    std::uint64_t builds_ = 0;
    std::uint64_t trials_ = 0;
};

}  // namespace

std::unique_ptr<Fixture> run_plan(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                                  const RunObserver& observer) {
    return Run(plan, scenario, experiment, observer).run();
}

}  // namespace fsshare
