// A storage whose speed changes for good, or only for a spell, on a simulated clock.

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "fsshare/report/samples.hpp"
#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// Two cells of reads, of 1.5× and 2×, and one of writes. `slowness` is given the clock and the step.
SimulatedRun changing_run(std::int64_t rounds,
                          const std::function<double(double, const std::string&)>& slowness,
                          std::optional<Seconds> time_limit = {}, std::uint64_t seed = 1) {
    Scenario scenario;
    scenario.tables = {comparing("A/x", "A/y"), comparing("A/z", "A/w"), comparing("B", "C")};
    scenario.rounds = rounds;
    scenario.warmup = 1;
    scenario.time_limit = time_limit;
    scenario.seed = seed;
    Noise noise(seed);
    const FakeExperiment* running = nullptr;
    return {scenario,
            [&](const std::string& step) {
                return 0.2 * (step == "A/y" ? 1.5 : 1) * (step == "A/w" ? 2 : 1) * noise.log_normal(0.02) *
                       slowness(running->clock.count(), step);
            },
            [&](FakeExperiment& experiment) {
                experiment.is_storage = true;
                running = &experiment;
            }};
}

bool is_read(const std::string& step) {
    return step.size() > 1;
}

}  // namespace

TEST_CASE("a lasting change of speed is told, and each cell gets its rounds at the last speed") {
    const double factor = GENERATE(6.0, 2.5, 0.25);
    const double moment = factor > 1 ? GENERATE(3.0, 8.0, 14.0) : 22;
    CAPTURE(factor, moment);
    const SimulatedRun run = changing_run(
        20, [&](double now, const std::string& step) { return is_read(step) && now > moment ? factor : 1; });
    const Report report = analyse(run.result);
    REQUIRE(storage_of(report).speed_changes.size() == 1);
    const SpeedChange& change = storage_of(report).speed_changes.front();
    CHECK(change.phase == Phase::read);
    CHECK(change.after.count() == Approx(moment).margin(1));
    CHECK(change.speed_before / change.speed_after == Approx(factor).epsilon(0.1));
    CHECK(std::ranges::count(report.findings, finding_about(change)) == 1);
    for (const std::size_t table : {0U, 1U}) {
        const CellReport& cell = report.tables[table].cells.front();
        CHECK(cell.baseline.values.size() == 20);
        for (const double seconds : cell.baseline.values) CHECK(seconds == Approx(0.2 * factor).epsilon(0.1));
    }
    CHECK(report.tables[2].cells.front().baseline.earlier_values.empty());
}

TEST_CASE("two changes in a row are both told") {
    const SimulatedRun run = changing_run(20, [](double now, const std::string& step) {
        if (is_read(step) || now < 6) return 1;
        return now < 35 ? 3 : 12;
    });
    const Report report = analyse(run.result);
    REQUIRE(storage_of(report).speed_changes.size() == 2);
    CHECK(storage_of(report).speed_changes[0].speed_after ==
          Approx(storage_of(report).speed_changes[1].speed_before).epsilon(0.05));
    CHECK(median(report.tables[2].cells.front().baseline.values) == Approx(2.4).epsilon(0.05));
}

TEST_CASE("a slow spell is no change, at the start, in the middle, or just when the run would end") {
    const double begins = GENERATE(0.0, 10.0, 16.0, 19.0, 21.0);
    const double factor = GENERATE(1.6, 3.0, 6.0);
    CAPTURE(begins, factor);
    const SimulatedRun run = changing_run(
        14, [&](double now, const std::string&) { return now >= begins && now < begins + 7 ? factor : 1; });
    const Report report = analyse(run.result);
    CHECK(storage_of(report).speed_changes.empty());
    for (const TableReport& table : report.tables) CHECK(table.cells.front().baseline.values.size() == 14);
}

TEST_CASE("random spells are no change, in many runs", "[slow]") {
    const auto [seconds, factor] =
        GENERATE(std::pair(1.0, 1.6), std::pair(1.0, 4.0), std::pair(0.3, 2.0), std::pair(2.0, 2.0));
    const std::int64_t rounds = GENERATE(4, 12);
    int changes = 0;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        Spells spells(seed, seconds, factor);
        const SimulatedRun run = changing_run(
            rounds, [&](double, const std::string&) { return spells.stretch(0.2) / 0.2; }, {}, seed);
        changes += SampleIndex(run.result).speed_changes().empty() ? 0 : 1;
    }
    CAPTURE(seconds, factor, rounds);
    CHECK(changes <= (seconds > 1 ? 5 : 0));
}

TEST_CASE("a change is found among spells") {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        Spells spells(seed, 1, 1.6);
        const SimulatedRun run = changing_run(
            14,
            [&](double now, const std::string& step) {
                return spells.stretch(0.2) / 0.2 * (now > 10 && is_read(step) ? 6 : 1);
            },
            {}, seed);
        CAPTURE(seed);
        CHECK(SampleIndex(run.result).speed_changes().size() == 1);
    }
}

TEST_CASE("slow rounds that the time limit leaves in doubt are in no figure") {
    const SimulatedRun run =
        changing_run(1000, [](double now, const std::string&) { return now > 52 ? 5 : 1; }, Seconds(60));
    const Report report = analyse(run.result);
    CHECK(storage_of(report).speed_changes.empty());
    CHECK(std::ranges::count(weighty_warnings(report), "speed_in_doubt", &Note::code) == 1);
    CHECK(std::ranges::max(report.tables[0].cells.front().baseline.values) < 0.25);
}

TEST_CASE("writes that may have changed along with the reads are not blended either") {
    // The writes are too few to prove a change of their own.
    std::vector<SpeedSample> samples;
    for (int second = 0; second < 60; ++second) {
        const Seconds time(second < 20 ? 0.1 : 0.9);
        samples.push_back(
            {.trial = 0, .phase = Phase::read, .after = Seconds(second), .time = time, .bytes = 1_MiB});
        if (second % 40 == 10) {
            samples.push_back({.trial = 1,
                               .phase = Phase::write,
                               .after = Seconds(second + 0.95),
                               .time = time,
                               .bytes = 1_MiB});
        }
    }
    const SpeedStates states(samples, {});
    CHECK(states.changes().size() == 1);
    CHECK_FALSE(states.is_of_last_state(*std::ranges::find(samples, Phase::write, &SpeedSample::phase)));
}

TEST_CASE("what differs between appended executions is no change of speed") {
    Result result = changing_run(14, [](double, const std::string&) { return 1; }).result;
    for (TrialRecord record : changing_run(14, [](double, const std::string&) { return 5; }).result.trials) {
        record.execution = 1;
        result.trials.push_back(record);
    }
    result.executions[1] = {.beginning = {.execution = 1, .is_appended = true}, .ending = ExecutionEnd{}};
    const Report report = analyse(result);
    CHECK(storage_of(report).speed_changes.empty());
    CHECK(report.tables[0].cells.front().rounds == std::vector<std::size_t>{14, 14});
}
