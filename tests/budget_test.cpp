// How precision and the time limit decide the rounds, on a simulated clock.

#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Scenario three_groups(std::int64_t rounds, std::optional<double> limit,
                      std::optional<double> precision = {}) {
    Scenario scenario;
    scenario.tables = {comparing("A/x", "A/y"), comparing("B/x", "B/y"), comparing("C/x", "D/x")};
    scenario.rounds = rounds;
    scenario.warmup = 1;
    scenario.precision = precision;
    if (limit) scenario.time_limit = Seconds(*limit);
    return scenario;
}

}  // namespace

TEST_CASE("a limit that suffices cuts nothing, and the forecast is near from the first round on") {
    const SimulatedRun run(three_groups(10, GENERATE(std::optional<double>(), std::optional(95.0))),
                           a_second);
    for (const std::size_t table : {0U, 1U, 2U}) CHECK(run.rounds(table) == 10);
    CHECK(run.experiment.clock == Seconds(88));
    for (const Progress& progress : std::span(run.forecasts).subspan(30)) {
        REQUIRE((progress.spent.time + progress.left.value_or(Seconds{})).count() ==
                Approx(88).epsilon(0.35));
    }
}

TEST_CASE("a limit is kept and shared evenly, whatever the order of the groups") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Scenario scenario = three_groups(100, 200);
        scenario.seed = seed;
        const SimulatedRun run(scenario, a_second);
        CHECK(run.experiment.clock.count() == Approx(198).margin(2));
        for (const std::size_t table : {0U, 1U, 2U}) {
            CHECK(run.rounds(table) == Approx(24).margin(1));
            CHECK(has_flag(run.cell(table), "time_limit"));
        }
    }
}

TEST_CASE("groups whose setups drive each other out share a limit without rebuilding for every pair") {
    Scenario scenario = three_groups(1000, 1000);
    scenario.tables.back() = comparing("C/x", "C/y");
    const SimulatedRun run(
        scenario, [](const std::string& step) { return step.size() == 1 ? 10 : 1; },
        [](FakeExperiment& experiment) { experiment.room.reset(); });
    CHECK(run.experiment.clock <= Seconds(1000));
    for (const std::size_t table : {0U, 1U, 2U}) CHECK(run.rounds(table) == Approx(130).margin(25));
}

TEST_CASE("no limit drops a cell, and a hopeless one is passed by no more than that takes") {
    Scenario scenario = three_groups(10, 0.001);
    scenario.warmup = 1000;
    const SimulatedRun cut(scenario, a_second);
    for (const std::size_t table : {0U, 1U, 2U}) CHECK(cut.rounds(table) == 1);
    CHECK(cut.experiment.clock <= Seconds(11));
}

TEST_CASE("a tight limit goes to rounds instead of the warm-up") {
    Scenario scenario = three_groups(10, 30);
    scenario.warmup = 5;
    const SimulatedRun run(scenario, a_second);
    for (const std::size_t table : {0U, 1U, 2U}) CHECK(run.rounds(table) >= 3);
    CHECK(run.experiment.clock <= Seconds(31.5));
}

TEST_CASE("added rounds go to the cells that need them, and the run ends when all are settled") {
    Noise noise(1);
    const SimulatedRun run(three_groups(4, 1e5, 0.03), [&](const std::string& step) {
        return noise.log_normal(step == "B/y" ? 0.2 : 0.001) * (step == "B/y" ? 1.5 : 1);
    });
    CHECK(run.rounds(0) == 4);
    CHECK(run.rounds(2) == 4);
    CHECK(run.rounds(1) > 50);
    const RatioEstimate estimate = run.cell(1).estimate.value_or(RatioEstimate{});
    CHECK(estimate.interval.value_or(Interval{}).high / estimate.ratio == Approx(1.029).margin(0.001));
    CHECK_FALSE(has_flag(run.cell(1), "imprecise"));
    CHECK(run.experiment.clock < Seconds(1000));
}

TEST_CASE("a large effect needs less precision, and is not flagged for that") {
    Noise noise(7);
    const SimulatedRun run(three_groups(4, 1e5, 0.02), [&](const std::string& step) {
        return noise.log_normal(0.05) * (step == "A/y" ? 13 : 1) * (step == "B/y" ? 1.5 : 1);
    });
    CHECK(run.rounds(0) * 4 < run.rounds(1));
    CHECK_FALSE(has_flag(run.cell(0), "imprecise"));
}

TEST_CASE("a hopeless cell starves no other, and is flagged") {
    Noise noise(2);
    const SimulatedRun run(three_groups(4, 1000, 0.03), [&](const std::string& step) {
        if (step == "A/y") return noise.log_normal(1);
        return noise.log_normal(step == "D/x" ? 0.08 : 0.001);
    });
    CHECK(has_flag(run.cell(0), "imprecise"));
    CHECK_FALSE(has_flag(run.cell(2), "imprecise"));
    CHECK(run.rounds(2) > 4);
    CHECK(run.experiment.clock.count() == Approx(1000).margin(20));
}

TEST_CASE("of one set of files, only the reads that are needed go on") {
    Noise noise(3);
    Scenario scenario = three_groups(4, 1e5, 0.03);
    scenario.tables = {comparing("A/x", "A/y"), comparing("A/x", "A/z")};
    const SimulatedRun run(
        scenario, [&](const std::string& step) { return noise.log_normal(step == "A/z" ? 0.2 : 0.001); });
    CHECK(run.rounds(0) == 4);
    CHECK(run.rounds(1) > 50);
    CHECK(std::ranges::count(run.experiment.log(), "A") == 1);
}

TEST_CASE("scarce time goes to the cells whose verdict is open") {
    Noise noise(5);
    Scenario scenario = three_groups(10, 400, 0.001);
    scenario.tables = {comparing("a", "slow"), comparing("b", "c")};
    const SimulatedRun run(scenario, [&](const std::string& step) {
        return step == "slow" ? 3 * noise.log_normal(0.02) : noise.log_normal(step == "c" ? 0.5 : 0.02);
    });
    CHECK(run.cell(0).verdict == Verdict::slower);
    CHECK(run.rounds(1) > 8 * run.rounds(0));
}

TEST_CASE("a group that is far slower than its bytes suggest does not break the time limit") {
    Scenario scenario = three_groups(100, 150);
    scenario.tables = {comparing("a", "b"), comparing("slow", "slower")};
    scenario.seed = GENERATE(1U, 2U, 3U, 4U);
    const SimulatedRun run(scenario,
                           [](const std::string& step) { return step.starts_with("slow") ? 15 : 1; });
    CHECK(run.experiment.clock <= Seconds(150));
}

TEST_CASE("a limit on writing is kept, and shared") {
    Scenario scenario = three_groups(100, {});
    scenario.tables = {comparing("a", "b"), comparing("c", "d")};
    scenario.write_limit = Bytes{4000};
    const SimulatedRun run(scenario, a_second);
    // Each build writes 100 bytes.
    CHECK(run.experiment.events.size() == 40);
    CHECK(run.rounds(0) == run.rounds(1));
}

TEST_CASE("adding rounds while a verdict is open gives few false verdicts", "[slow]") {
    int false_verdicts = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Noise noise(seed);
        Scenario scenario = three_groups(10, 200, 0.02);
        scenario.tables = {comparing("a", "b"), comparing("c", "d")};
        const SimulatedRun run(scenario, [&](const std::string&) { return noise.log_normal(0.3); });
        const Report report = analyse(run.result);
        for (const TableReport& table : report.tables) false_verdicts += table.cells[0].differs() ? 1 : 0;
    }
    CHECK(false_verdicts <= 28);
}
