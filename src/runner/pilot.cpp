#include "pilot.hpp"

#include <algorithm>
#include <bit>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {

Pilot::Pilot(const Plan& plan, const Kind& kind, Experiment& experiment, Spent& spent)
    : plan_(plan),
      kind_(kind),
      experiment_(experiment),
      spent_(spent),
      builds_(plan.setups.size()),
      actions_(plan.trials.size()) {
    for (const Setup& setup : plan.setups) paces_.builds.push_back({.written = setup.cost.written.real()});
    paces_.actions.resize(plan.trials.size());
}

Workload Pilot::sample_of(const Workload& workload, std::uint64_t divisor) const {
    return kind_.sample_of(workload, divisor).value_or(workload);
}

/// 0 if the setup needs no further sample. No trial of the next should take over `seconds`.
std::uint64_t Pilot::divisor_for(std::size_t setup, double seconds, double bytes) const {
    const Setup& planned = plan_.setups[setup];
    if (builds_[setup].divisor == 0) {
        std::uint64_t divisor = 1;
        while (kind_.sample_of(planned.workload, divisor * 2)) divisor *= 2;
        return divisor;
    }
    double longest = paces_.builds[setup].scalable;
    for (const TrialId trial : planned.actions) longest = std::max(longest, paces_.actions[trial].scalable);
    constexpr double least_divisor = 4;
    const double divisor = std::max({least_divisor, longest / seconds, planned.cost.written.real() / bytes});
    return divisor * 2 <= builds_[setup].divisor ? std::bit_ceil(static_cast<std::uint64_t>(divisor)) : 0;
}

void Pilot::take_samples(Seconds time, Bytes most_written) {
    const Stopwatch watch;
    const auto works = static_cast<double>(plan_.setups.size() + plan_.trials.size());
    // Behind a cache, each read needs a set of its own, and one push serves all that wait.
    const bool has_cache = experiment_.cold_start->distance() > Bytes{0};
    std::vector<Waiting> waiting;
    Cost held;
    for (std::size_t setup = 0; setup < plan_.setups.size() && watch.elapsed() < time; ++setup) {
        const std::uint64_t divisor = divisor_for(setup, time.count() / works, most_written.real() / works);
        if (divisor == 0) continue;
        const Cost cost = experiment_.setup_cost(sample_of(plan_.setups[setup].workload, divisor));
        const auto build_when_there_is_room = [&] {
            constexpr std::uint64_t most_open_files = 512;
            held = {.space = held.space + cost.space, .open_files = held.open_files + cost.open_files};
            if (!has_cache || held.space > experiment_.free_space().value_or(Bytes{0}) / 2 ||
                held.open_files * 2 > std::min(most_open_files, raise_open_file_limit(most_open_files))) {
                act_on(waiting);
                held = cost;
            }
            return build(setup, divisor);
        };
        std::shared_ptr<Fixture> fixture = build_when_there_is_room();
        for (const TrialId trial : plan_.setups[setup].actions) {
            if (!fixture) fixture = build_when_there_is_room();
            waiting.push_back({.fixture = fixture, .trial = trial, .divisor = divisor});
            if (has_cache) fixture.reset();
        }
    }
    act_on(waiting);

    // What there was no time for goes as fast as the rest, byte for byte.
    Sample known;
    for (std::size_t setup = 0; setup < builds_.size(); ++setup) {
        const double bytes = plan_.setups[setup].cost.written.real();
        if (builds_[setup].divisor > 0)
            known = {known.divisor + bytes, known.seconds + paces_.builds[setup].scalable};
        if (builds_[setup].divisor > 0 || known.divisor == 0) continue;
        paces_.builds[setup].scalable = bytes * known.seconds / known.divisor;
        for (const TrialId trial : plan_.setups[setup].actions)
            paces_.actions[trial].scalable = paces_.builds[setup].scalable;
    }
}

std::shared_ptr<Fixture> Pilot::build(std::size_t setup, std::uint64_t divisor) {
    const Workload workload = sample_of(plan_.setups[setup].workload, divisor);
    const Seed seed(draw_number());
    std::shared_ptr<Fixture> fixture;
    learn(paces_.builds[setup], builds_[setup], divisor, experiment_.setup_cost(workload), [&] {
        fixture = experiment_.new_fixture(workload, seed);
        return fixture->build(true, seed);
    });
    return fixture;
}

void Pilot::act_on(std::vector<Waiting>& waiting) {
    if (!waiting.empty()) experiment_.cold_start->push_out_all();
    for (const auto& [fixture, trial, divisor] : waiting) {
        const Workload workload = sample_of(plan_.trials[trial].workload, divisor);
        learn(paces_.actions[trial], actions_[trial], divisor, experiment_.action_cost(workload),
              [&, &own = *fixture] { return own.act(workload, Seed(draw_number())); });
    }
    waiting.clear();
}

void Pilot::learn(Pace& pace, Sample& earlier, std::uint64_t divisor, const Cost& cost,
                  const std::function<std::vector<Measurement>()>& work) {
    stop_if_asked();
    experiment_.on_long_step("timing samples of the work");
    const Stopwatch watch;
    const std::vector<Measurement> measurements = work();
    const Sample sample{.divisor = static_cast<double>(divisor),
                        .seconds = measurements.front().time.count()};
    const Bytes written = cost.written + unplanned_writing_of(measurements);
    spent_.written += written;
    spent_.read += cost.read;
    if (sample.divisor == earlier.divisor) return;

    // Two sizes tell what grows with the size from what does not, such as the seek to each file.
    double scalable = sample.seconds * sample.divisor;
    if (earlier.divisor > 0) {
        const double slope = (sample.seconds - earlier.seconds) / (1 / sample.divisor - 1 / earlier.divisor);
        scalable = std::clamp(slope, scalable / 4, scalable);
    }
    pace = {.fixed = watch.elapsed().count() - scalable / sample.divisor,
            .scalable = scalable,
            .written = (written - measurements.front().traffic.written_to_prepare).real() * sample.divisor};
    earlier = sample;
}

}  // namespace fsshare
