#include "fsshare/runner/runner.hpp"

#include <map>
#include <set>

#include "fsshare/runner/forecast.hpp"
#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

using Log = std::vector<std::string>;

struct FakeRun {
    FakeRun(std::vector<Table> tables, std::int64_t rounds, std::int64_t warmup = 0, std::uint64_t seed = 1) {
        scenario.tables = std::move(tables);
        scenario.rounds = rounds;
        scenario.warmup = warmup;
        scenario.seed = seed;
        plan = make_plan(scenario, experiment);
        run_plan(
            plan, scenario, experiment,
            {.before_step = [this](const Progress&) { drawn_after.push_back(experiment.events.size()); },
             .after_trial = [this](const TrialRecord& record) { records.push_back(record); },
             .after_inspection = [this](const Inspection& inspection) { inspections.push_back(inspection); }},
            [this] { return experiment.clock; });
    }

    [[nodiscard]] std::ptrdiff_t times(const std::string& what) const {
        return std::ranges::count(experiment.log(), what);
    }

    Scenario scenario;
    FakeExperiment experiment;
    Plan plan;
    std::vector<TrialRecord> records;
    std::vector<Inspection> inspections;
    std::vector<std::size_t> drawn_after;
};

}  // namespace

TEST_CASE("cells share equal arms, and a lone setup is built once") {
    const FakeRun run({comparing("A/x", "A/y"), comparing("A/x", "A/z"), comparing("A/y", "A/z")}, 4, 1);
    CHECK(run.times("A") == 1);
    for (const char* action : {"A/x", "A/y", "A/z"}) CHECK(run.times(action) == 5);
    CHECK(run.records.size() == 15);
    CHECK(run.records.front().round == -1);
    CHECK(run.plan.pairings[0][0].baseline == run.plan.pairings[1][0].baseline);
}

TEST_CASE("setups that are compared are built anew each round, one at a time") {
    const FakeRun run(
        {comparing("A/x", "B/x"), comparing("A", "B"), comparing("A/x", "A/y"), comparing("C/x", "C/y")}, 4);
    for (const char* step : {"A", "B", "A/x", "A/y", "B/x"}) CHECK(run.times(step) == 4);
    CHECK(run.times("C") == 1);
    CHECK(run.experiment.most_alive == 1);
    CHECK(run.experiment.alive == 0);
}

TEST_CASE("a control's arms are two trials") {
    const FakeRun actions({comparing("A/x", "A/x")}, 3);
    CHECK(actions.times("A/x") == 6);
    CHECK(actions.times("A") == 1);
    const FakeRun builds({comparing("A", "A")}, 3);
    CHECK(builds.times("A") == 6);
    for (const FakeRun* run : {&actions, &builds}) {
        CHECK(run->plan.pairings[0][0].same_calls);
        CHECK(run->plan.pairings[0][0].baseline != run->plan.pairings[0][0].variant);
    }
}

TEST_CASE("in any plan, each cell is paired in every round, balanced, and as costly as was forecast") {
    for (std::uint64_t draw = 0; draw < 150; ++draw) {
        const Seed seed = Seed(5) / draw;
        std::vector<Table> tables;
        for (std::uint64_t table = 0; table <= seed.below(6); ++table) {
            const auto arm = [&](std::uint64_t side) {
                const std::string setup(1, "ABCD"[(seed / table / side).below(4)]);
                return (seed / table).below(4) == 0 ? setup
                                                    : setup + "/" + "xyz"[(seed / table / side / 0).below(3)];
            };
            tables.push_back(comparing(arm(0), arm(1)));
        }
        const FakeRun run(tables, 6, static_cast<std::int64_t>(draw % 3), draw);
        CAPTURE(draw);

        std::map<std::pair<TrialId, std::int64_t>, std::size_t> position;
        for (const TrialRecord& record : run.records) {
            REQUIRE(position.try_emplace({record.trial, record.round}, position.size()).second);
        }
        for (const auto& pairings : run.plan.pairings) {
            const auto baseline_leads = [&](std::int64_t round) {
                return position.at({pairings[0].baseline, round}) < position.at({pairings[0].variant, round});
            };
            for (const std::int64_t round : {0, 2, 4}) {
                REQUIRE(baseline_leads(round) != baseline_leads(round + 1));
            }
        }
        const auto builds = static_cast<std::uint64_t>(std::ranges::count_if(
            run.experiment.log(), [](const std::string& step) { return step.size() == 1; }));
        const PlanTotals totals = totals_of(run.plan, run.scenario);
        REQUIRE(totals.trials == run.records.size());
        REQUIRE(totals.written == Bytes{100} * builds);
        REQUIRE(totals.read == Bytes{10} * (run.experiment.events.size() - builds));
        REQUIRE(totals.space == Bytes{110});
        REQUIRE(run.experiment.most_alive == 1);
    }
}

TEST_CASE("the seed decides the order") {
    const std::vector<Table> tables{comparing("A/x", "A/y"), comparing("A/x", "B/x"),
                                    comparing("B/y", "B/z")};
    CHECK(FakeRun(tables, 8, 0, 1).experiment.log() == FakeRun(tables, 8, 0, 1).experiment.log());
    CHECK(FakeRun(tables, 8, 0, 1).experiment.log() != FakeRun(tables, 8, 0, 2).experiment.log());
}

TEST_CASE("a round's actions share their random choices, and the next round draws anew") {
    const FakeRun run({comparing("A/x", "A/y")}, 2);
    const auto& events = run.experiment.events;
    CHECK(events.at(1).seed == events.at(2).seed);
    CHECK(events.at(3).seed == events.at(4).seed);
    CHECK(events.at(1).seed != events.at(3).seed);
}

TEST_CASE("so do a round's builds") {
    const FakeRun run({comparing("A", "B")}, 2);
    CHECK(run.experiment.events.at(0).seed == run.experiment.events.at(1).seed);
    CHECK(run.experiment.events.at(1).seed != run.experiment.events.at(2).seed);
}

TEST_CASE("each build is inspected once, after its first actions") {
    const FakeRun lone({comparing("A/x", "A/y")}, 3);
    REQUIRE(lone.inspections.size() == 1);
    CHECK(lone.inspections[0].readings.get<std::int64_t>("after") == 3);
    CHECK(lone.inspections[0].trials == std::vector<TrialId>{0, 1});
    CHECK(FakeRun({comparing("A", "B")}, 3).inspections.size() == 6);
}

TEST_CASE("progress is reported once before each step") {
    CHECK(FakeRun({comparing("A/x", "A/y")}, 2).drawn_after == std::vector<std::size_t>{0, 1, 2, 3, 4});
}

TEST_CASE("a cell that cannot run leaves the others, and alone is an error") {
    const FakeRun run({comparing("A/x", "impossible/x"), comparing("B/x", "B/y")}, 1);
    CHECK(run.plan.pairings[0][0].obstacle == "it is impossible");
    CHECK(run.times("A") == 0);
    CHECK(run.records.size() == 2);
    CHECK_THROWS_WITH(FakeRun({comparing("impossible", "A")}, 1), has("it is impossible"));
}

TEST_CASE("the forecast learns each step's own pace") {
    const FakeRun run({comparing("A/x", "A/y")}, 3);
    Forecast forecast(run.plan);
    CHECK_FALSE(forecast.knows_a_pace());
    forecast.built(0, Seconds(10));
    CHECK(forecast.time_to_act(1).count() == Approx(1));
    forecast.acted(0, Seconds(2));
    CHECK(forecast.time_to_act(1).count() == Approx(2));
    forecast.acted(1, Seconds(5));
    CHECK(forecast.time_to_act(0).count() == Approx(2));
    CHECK(forecast.time_to_act(1).count() == Approx(5));
}
