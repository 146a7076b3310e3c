// Whole runs that stop when they are sure, beside slow spells and outliers, in seeded simulations.

#include "fsshare/stats/sturdy.hpp"

#include "fsshare/experiments/common/ranking.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "fsshare/report/samples.hpp"
#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

/// As interleave-32k asks.
Scenario until_settled(std::uint64_t seed, double seconds) {
    Scenario scenario;
    scenario.tables = {comparing("A/x", "A/y"), comparing("B/x", "B/x")};
    scenario.rounds = first_rounds;
    scenario.warmup = 1;
    scenario.precision = 0.02;
    scenario.time_limit = Seconds(seconds);
    scenario.seed = seed;
    return scenario;
}

RatioEstimate estimate_in(const SimulatedRun& run, const SampleIndex& index, std::size_t table) {
    const PairedSamples samples =
        index.paired(run.plan.pairings[table][0], {.name = {}, .title = {}, .measure = "act", .cells = {}});
    std::array<std::vector<double>, 2> seconds;
    for (const Measurement* trial : samples.baseline) seconds[0].push_back(trial->time.count());
    for (const Measurement* trial : samples.variant) seconds[1].push_back(trial->time.count());
    return sturdy_ratio(seconds[0], seconds[1], {}, samples.repeats).estimate.value_or(RatioEstimate{});
}

/// Two layouts, which take far longer to write than to read.
Scenario reading_back(std::uint64_t seed) {
    Scenario scenario = until_settled(seed, 30);
    scenario.tables = {comparing("A/x", "B/x")};
    return scenario;
}

struct Disturbance {
    const char* name;
    double jitter;
    double spell_seconds = 1;
    double spell_factor = 1;
    /// The chance that a trial takes five times as long.
    double outliers = 0;
};

}  // namespace

TEST_CASE("stopping when sure, the interval still covers 93%, and a control is seldom judged", "[slow]") {
    const Disturbance disturbance =
        GENERATE(Disturbance{"quiet", 0.003}, Disturbance{"jitter", 0.02}, Disturbance{"noise", 0.1},
                 Disturbance{"spells", 0.01, 1, 1.6}, Disturbance{"short spells", 0.01, 0.2, 2},
                 Disturbance{"long spells", 0.01, 3, 2}, Disturbance{"outliers", 0.02, 1, 1, 0.1},
                 Disturbance{"both", 0.02, 1, 1.6, 0.05});
    const double truth = GENERATE(1.0, 1.3);
    constexpr int runs = 1500;
    int covered = 0;
    int false_verdicts = 0;
    int false_changes = 0;
    for (std::uint64_t seed = 0; seed < runs; ++seed) {
        Noise noise(seed);
        Spells spells(~seed, disturbance.spell_seconds, disturbance.spell_factor);
        const SimulatedRun run(
            until_settled(seed, 30),
            [&](const std::string& step) {
                return spells.stretch(0.13 * (step == "A/y" ? truth : 1) *
                                      noise.log_normal(disturbance.jitter)) *
                       (noise.uniform() < disturbance.outliers ? 5 : 1);
            },
            [](FakeExperiment& experiment) { experiment.is_storage = true; });
        const SampleIndex index(run.result);
        const Interval interval = estimate_in(run, index, 0).interval.value_or(Interval{});
        covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
        const Verdict control = judge(estimate_in(run, index, 1), 0.05);
        false_verdicts += control == Verdict::slower || control == Verdict::faster ? 1 : 0;
        false_changes += index.speed_changes().empty() ? 0 : 1;
    }
    CAPTURE(disturbance.name, truth, covered, false_verdicts, false_changes);
    CHECK(covered >= runs * 93 / 100);
    CHECK(false_verdicts <= runs * 5 / 100);
    CHECK(false_changes <= (disturbance.spell_seconds > 1 ? runs / 50 : 0));
}

TEST_CASE("cells that compete for the time keep their coverage, also near the threshold", "[slow]") {
    const Disturbance disturbance =
        GENERATE(Disturbance{"noise", 0.1}, Disturbance{"both", 0.05, 1, 1.6, 0.05});
    constexpr std::array truths{1.0, 1.03, 1.06, 1.1};
    constexpr int runs = 400;
    int covered = 0;
    int wrongly_the_same = 0;
    for (std::uint64_t seed = 0; seed < runs; ++seed) {
        Noise noise(seed);
        Spells spells(~seed, disturbance.spell_seconds, disturbance.spell_factor);
        Scenario scenario = until_settled(seed, 60);
        scenario.tables = {comparing("0/x", "0/y"), comparing("1/x", "1/y"), comparing("2/x", "2/y"),
                           comparing("3/x", "3/y")};
        const SimulatedRun run(scenario, [&](const std::string& step) {
            const double truth = step.ends_with("/y") ? truths.at(std::stoul(step)) : 1;
            return spells.stretch(0.13 * truth * noise.log_normal(disturbance.jitter)) *
                   (noise.uniform() < disturbance.outliers ? 5 : 1);
        });
        const SampleIndex index(run.result);
        for (std::size_t table = 0; table < truths.size(); ++table) {
            const RatioEstimate estimate = estimate_in(run, index, table);
            const Interval interval = estimate.interval.value_or(Interval{});
            covered += interval.low <= truths.at(table) && truths.at(table) <= interval.high ? 1 : 0;
            wrongly_the_same += truths.at(table) > 1.05 && judge(estimate, 0.05) == Verdict::same ? 1 : 0;
        }
    }
    CAPTURE(disturbance.name);
    CHECK(covered >= runs * 4 * 93 / 100);
    CHECK(wrongly_the_same <= runs * 2 * 5 / 100);
}

TEST_CASE("with several reads of each set, the interval still covers where the files land", "[slow]") {
    const double placement = GENERATE(0.0, 0.02, 0.1);
    const double spell_factor = GENERATE(1.0, 1.6);
    // A cell that shares an arm gives the other single pairs too.
    const bool shares_an_arm = GENERATE(false, true);
    constexpr int runs = 1500;
    int covered = 0;
    for (std::uint64_t seed = 0; seed < runs; ++seed) {
        Noise noise(seed);
        Spells spells(~seed, 1, spell_factor);
        std::map<char, double> luck;
        Scenario scenario = reading_back(seed);
        if (shares_an_arm)
            scenario.tables.insert(scenario.tables.end(), {comparing("A/x", "A/y"), comparing("A/y", "B/y")});
        const SimulatedRun run(scenario, [&](const std::string& step) {
            if (step.size() > 1) return spells.stretch(0.05 * luck[step[0]] * noise.log_normal(0.02));
            luck[step[0]] = noise.log_normal(placement);
            return spells.stretch(0.6);
        });
        const Interval interval = estimate_in(run, SampleIndex(run.result), 0).interval.value_or(Interval{});
        covered += interval.low <= 1 && 1 <= interval.high ? 1 : 0;
    }
    CAPTURE(placement, spell_factor, shares_an_arm);
    CHECK(covered >= runs * 93 / 100);
}

TEST_CASE("sets that are dear to write are read five times, and count once") {
    Noise noise(3);
    Scenario scenario = reading_back(3);
    const bool until_sure = GENERATE(true, false);
    if (!until_sure) scenario.precision.reset();
    const SimulatedRun run(scenario, [&](const std::string& step) {
        return step.size() == 1 ? 1 : 0.05 * noise.log_normal(0.001);
    });
    const CellReport cell = run.cell(0);
    CHECK(cell.baseline.values.size() == (until_sure ? 20 : 4));
    CHECK(count_repeats(cell) == (until_sure ? 16 : 0));
    CHECK(whole_rounds_of(cell) == std::vector<std::size_t>{4});
    CHECK(time_of_variant(cell).value_or(RatioEstimate{}).samples == 4);
    CHECK(estimate_of(cell).samples == 4);
}

TEST_CASE("sets that are quickly written are read once, also without a limit on time") {
    Scenario scenario = reading_back(3);
    if (GENERATE(false, true)) scenario.time_limit.reset();
    CHECK(SimulatedRun(scenario, a_second).cell(0).repeats.empty());
}

TEST_CASE("reading the same sets again adds no certainty about where they landed") {
    const std::vector<double> once{1, 1.2, 0.9};
    const std::vector<double> twice{1, 1, 1.2, 1.2, 0.9, 0.9};
    const auto top_of = [](const std::vector<double>& variant, const std::vector<bool>& repeats) {
        const SturdyRatio found = sturdy_ratio(std::vector(variant.size(), 1.0), variant, {}, repeats);
        return found.estimate.value_or(RatioEstimate{}).interval.value_or(Interval{}).high;
    };
    CHECK(top_of(twice, {false, true, false, true, false, true}) == Approx(top_of(once, {})));
    CHECK(top_of(twice, {}) < top_of(once, {}));
}

TEST_CASE("pairs that noise has thrown off to both sides give way to the middle pairs") {
    const std::vector<double> baseline{1, 1.6, 1, 1, 1, 1.5, 1, 1, 1, 1, 1.6, 1};
    const std::vector<double> variant{2, 2, 2.02, 3.2, 1.98, 2, 2, 3, 2.01, 1.99, 3.2, 2};
    const RatioEstimate estimate = sturdy_ratio(baseline, variant).estimate.value_or(RatioEstimate{});
    CHECK(estimate.samples == 6);
    CHECK(estimate.ratio == Approx(2).epsilon(0.002));
    CHECK(estimate.interval.value_or(Interval{}).high == Approx(2.015).margin(0.01));
}

TEST_CASE("stalls that hit only one arm stay in its figure") {
    Noise noise(1);
    int trial = 0;
    const SimulatedRun run(until_settled(1, 1000), [&](const std::string& step) {
        return noise.log_normal(0.01) * (step == "A/y" && ++trial % 5 == 0 ? 5 : 1);
    });
    const CellReport cell = run.cell(0);
    CHECK(cell.trimmed == 0);
    CHECK(cell.verdict == Verdict::slower);
    CHECK(estimate_of(cell).ratio == Approx(std::pow(5, 0.2)).epsilon(0.03));
}

TEST_CASE("an arm that stalls far more often than the other keeps its stalls") {
    Noise noise(4);
    std::vector<double> baseline;
    std::vector<double> variant;
    for (int pair = 0; pair < 42; ++pair) {
        baseline.push_back(noise.log_normal(0.01) * (pair % 9 == 1 ? 3 : 1));
        variant.push_back(noise.log_normal(0.01) * (pair % 3 == 0 && pair > 0 ? 3 : 1));
    }
    CHECK(sturdy_ratio(baseline, variant).estimate.value_or(RatioEstimate{}).ratio ==
          Approx(std::pow(3, (13 - 5) / 42.0)).epsilon(0.01));
}

TEST_CASE("slow spells do not hide the stalls of one arm", "[slow]") {
    constexpr int runs = 300;
    int called_the_same = 0;
    for (std::uint64_t seed = 0; seed < runs; ++seed) {
        Noise noise(seed);
        Spells spells(~seed, 1, 1.6);
        const SimulatedRun run(until_settled(seed, 30), [&](const std::string& step) {
            const bool stalls = step == "A/y" && noise.uniform() < 0.2;
            return spells.stretch(0.1 * noise.log_normal(0.015)) * (stalls ? 3 : 1);
        });
        called_the_same += judge(estimate_in(run, SampleIndex(run.result), 0), 0.05) == Verdict::same ? 1 : 0;
    }
    // One run in nine meets no stall in the ten pairs that may settle it.
    CHECK(called_the_same <= runs / 6);
}

TEST_CASE("with the middle pairs, the arms' times still differ by exactly the ratio") {
    Noise noise(2);
    Spells spells(2, 1, 1.6);
    const SimulatedRun run(until_settled(2, 60), [&](const std::string& step) {
        return spells.stretch(noise.log_normal(0.01) * (step == "A/y" ? 0.26 : 0.2));
    });
    const CellReport cell = run.cell(0);
    REQUIRE(cell.trimmed > 0);
    CHECK(typical_value_of(cell.variant, cell) / typical_value_of(cell.baseline, cell) ==
          Approx(estimate_of(cell).ratio));
}
