#include "trial.hpp"

#include <algorithm>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/runner/counter_readings.hpp"
#include "fsshare/runner/usage_readings.hpp"
#include "fsshare/stats/summary.hpp"
#include "readings.hpp"
#include "timer.hpp"

namespace fsshare::cpu_cache {
namespace {

/// A trial ends once it has had enough of both, or very many of either.
constexpr std::size_t enough_invocations = 12;
constexpr Seconds enough_time{0.02};
constexpr std::size_t most_invocations = 20'000;
constexpr Seconds most_time{0.25};
constexpr std::size_t fewest_invocations = 3;
constexpr Seconds warm_up_time{0.002};

/// Interruptions only ever add time, and a coarse counter makes a median jump.
double mean_of_middle_half(std::vector<double> values) {
    std::ranges::sort(values);
    const std::size_t quarter = (values.size() + 1) / 4;
    return mean(std::span(values).subspan(quarter, values.size() - 2 * quarter));
}

/// `around` gets a function that runs one part.
template <typename Around>
void invoke(Task& task, const TrialPlan& plan, const Around& around) {
    stop_if_asked();
    task.prepare();
    for (std::size_t part = 0; part < task.parts(); ++part) {
        if (plan.trash && part % plan.trash_every == 0) plan.trash();
        around([&] { task.run(part); });
    }
}

double ticks_of_timer(const Timer& timer) {
    std::vector<double> ticks(1000);
    for (double& sample : ticks) {
        const std::uint64_t start = timer.now();
        sample = static_cast<double>(timer.now() - start);
    }
    return mean_of_middle_half(ticks);
}

/// In invocations of their own, as starting and stopping the counters disturbs the caches. What that alone
/// counts, after the same trashing, is subtracted.
void count(Task& task, const TrialPlan& plan, std::size_t timed, Seconds invocation, Fields& readings) {
    if (plan.counters.empty()) return;
    const std::size_t invocations = std::clamp<std::size_t>(timed / 2, 1, 200);
    Seconds idle_time{};
    const auto counts_of = [&](bool with_task) {
        const CounterGroup group(plan.counters, Counted::this_thread);
        for (std::size_t done = 0; done < invocations; ++done) {
            invoke(task, plan, [&](const auto& part) {
                const Stopwatch watch;
                group.start();
                if (with_task) part();
                group.stop();
                if (!with_task) idle_time += watch.elapsed();
            });
        }
        return group.counts();
    };
    std::vector<std::optional<double>> counts = counts_of(true);
    const std::vector<std::optional<double>> idle = counts_of(false);
    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (std::optional<double>& count = counts[index]) {
            count = std::max(0.0, *count - idle[index].value_or(0));
        }
    }
    add_counts(readings, plan.counters, counts, static_cast<double>(invocations) * task.units());
    if (invocation < idle_time / static_cast<double>(invocations)) {
        readings.set(reading::rough_counters, true);
    }
}

}  // namespace

Measurement run_trial(Task& task, const TrialPlan& plan) {
    const Timer& timer = Timer::get();
    const double timers_cost = ticks_of_timer(timer) * static_cast<double>(task.parts());
    std::vector<double> ticks;
    ticks.reserve(most_invocations);
    const MigrationCount migrations;

    const Stopwatch warming;
    while (warming.elapsed() < warm_up_time) invoke(task, {}, [](const auto& part) { part(); });
    const Usage before = process_usage();
    const Stopwatch watch;
    const auto is_steady = [&] {
        const Seconds time = watch.elapsed();
        return ticks.size() == most_invocations ||
               (ticks.size() >= enough_invocations && time >= enough_time) ||
               (ticks.size() >= fewest_invocations && time >= most_time);
    };
    while (!is_steady()) {
        std::uint64_t sum = 0;
        invoke(task, plan, [&](const auto& part) {
            const std::uint64_t start = timer.now();
            part();
            sum += timer.now() - start;
        });
        ticks.push_back(static_cast<double>(sum));
    }
    const Usage after = process_usage();

    const double own_ticks =
        std::max(0.0, mean_of_middle_half(ticks) - (plan.with_timers_cost ? 0 : timers_cost));
    Measurement measurement{
        .measure = "time", .time = timer.tick() * own_ticks / task.units(), .readings = {}};
    Fields& readings = measurement.readings;
    readings.set("timer", timer.name());
    readings.set("timer_seconds", timer.tick().count() * timers_cost);
    readings.set("invocations", static_cast<std::int64_t>(ticks.size()));
    readings.set(
        reading::shortest,
        plan.with_timers_cost ? 0 : timer.tick().count() * std::max(timers_cost * 2, 2.0) / task.units());
    if (task.memory() != nullptr) readings.set(reading::placed, task.memory()->is_placed_as_asked());
    add_usage(readings, before, after, migrations.so_far());
    count(task, plan, ticks.size(), timer.tick() * own_ticks, readings);
    return measurement;
}

}  // namespace fsshare::cpu_cache
