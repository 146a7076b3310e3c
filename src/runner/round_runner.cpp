#include "round_runner.hpp"

#include <algorithm>

#include "fsshare/os/signals.hpp"

namespace fsshare {

RoundRunner::RoundRunner(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                         const RunObserver& observer, const Elapsed& elapsed, Announce announce)
    : plan_(plan),
      experiment_(experiment),
      observer_(observer),
      elapsed_(elapsed),
      announce_(std::move(announce)),
      seed_(scenario.seed),
      forecast_(plan),
      precision_(plan, scenario),
      written_beside_(plan.trials.size()) {
    experiment_.on_long_step = [this](const std::string& step) { announce_(left_of_round_, step); };
}

RoundRunner::~RoundRunner() {
    experiment_.on_long_step = [](const std::string& /*step*/) {};
}

bool RoundRunner::is_built_for(const SetupGroup& group) const {
    return group.rebuilds_each_round() || standing_ == group.setups.front();
}

Seconds RoundRunner::time_for(const SetupGroup& group, const RoundParts& parts) const {
    Seconds time{};
    for (const RoundPart& part : parts) {
        if (group.rebuilds_each_round()) time += forecast_.time_to_build(part.setup);
        for (const TrialId trial : part.actions) time += forecast_.time_to_act(trial);
    }
    return time;
}

void RoundRunner::run_round(std::size_t group, const RoundParts& parts, std::int64_t round) {
    observer_.before_round();
    const SetupGroup& planned = plan_.groups[group];
    const bool builds = planned.rebuilds_each_round() || !is_built_for(planned);
    left_of_round_ = time_for(planned, parts);
    if (!is_built_for(planned)) left_of_round_ += forecast_.time_to_build(planned.setups.front());
    for (const RoundPart& part : order_of_round(parts, round, seed_ / trial_order / group)) {
        if (builds) build(part.setup, round);
        for (const TrialId trial : part.actions) act(trial, round);
        if (builds) inspect(plan_.setups[part.setup], round);
    }
}

void RoundRunner::build(std::size_t index, std::int64_t round) {
    const Setup& setup = plan_.setups[index];
    const Seed seed = seed_ / setup_contents / builds_++;
    const auto work = [&] {
        fixture_.reset();  // first, so that two never exist at once
        fixture_ = experiment_.new_fixture(setup.workload, seed);
        return fixture_->build(setup.timed_build.has_value(),
                               seed_ / build_choices / static_cast<std::uint64_t>(round));
    };
    forecast_.built(index, step(setup.timed_build, round, work));
    standing_ = index;
    written_ += setup.cost.written;
}

void RoundRunner::act(TrialId trial, std::int64_t round) {
    const Seed seed = seed_ / action_choices / static_cast<std::uint64_t>(round);
    forecast_.acted(trial,
                    step(trial, round, [&] { return fixture_->act(plan_.trials[trial].workload, seed); }));
}

void RoundRunner::inspect(const Setup& setup, std::int64_t round) {
    Inspection inspection{.trials = setup.actions, .round = round, .readings = fixture_->inspect()};
    if (setup.timed_build) inspection.trials.push_back(*setup.timed_build);
    observer_.after_inspection(inspection);
}

Seconds RoundRunner::step(std::optional<TrialId> trial, std::int64_t round,
                          const std::function<std::vector<Measurement>()>& work) {
    stop_if_asked();
    const Seconds start = elapsed_();
    announce_(left_of_round_, {});
    const int continued = times_continued();
    std::vector<Measurement> measurements = work();
    if (trial) {
        for (Measurement& measurement : measurements) {
            if (times_continued() != continued) measurement.readings.set(reading::paused, true);
        }
        for (const Measurement& measurement : measurements) {
            if (const auto bytes = measurement.readings.known<Bytes>(reading::unplanned_written))
                written_beside_[*trial] = *bytes;
        }
        written_ += written_beside_[*trial];
        const TrialRecord record{.trial = *trial, .round = round, .measurements = std::move(measurements)};
        precision_.record(record);
        observer_.after_trial(record);
        ++trials_;
    }
    const Seconds took = elapsed_() - start;
    left_of_round_ = std::max(Seconds{}, left_of_round_ - took);
    return took;
}

}  // namespace fsshare
