// Which trials the scheduler runs, and in what order.

#include <map>
#include <set>

#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

Scenario fixed_rounds(std::vector<Table> tables, std::int64_t rounds, std::int64_t warmup = 0,
                      std::uint64_t seed = 1) {
    Scenario scenario;
    scenario.tables = std::move(tables);
    scenario.rounds = rounds;
    scenario.warmup = warmup;
    scenario.seed = seed;
    return scenario;
}

struct FakeRun : SimulatedRun {
    FakeRun(std::vector<Table> tables, std::int64_t rounds, std::int64_t warmup = 0, std::uint64_t seed = 1)
        : SimulatedRun(fixed_rounds(std::move(tables), rounds, warmup, seed), a_second) {}
};

std::vector<Table> drawn_tables(Seed seed) {
    std::vector<Table> tables;
    for (std::uint64_t table = 0; table <= seed.below(6); ++table) {
        const auto arm = [&](std::uint64_t side) {
            const std::string setup(1, "ABCD"[(seed / table / side).below(4)]);
            return (seed / table).below(4) == 0 ? setup
                                                : setup + "/" + "xyz"[(seed / table / side / 0).below(3)];
        };
        tables.push_back(comparing(arm(0), arm(1)));
    }
    return tables;
}

/// For each pair of a cell: how many places the variant came after the baseline.
std::vector<std::ptrdiff_t> distances_in(const Result& result, const Pairing& pairing) {
    std::map<std::int64_t, std::map<TrialId, std::ptrdiff_t>> places;
    for (const TrialRecord& record : result.trials) {
        if (record.round >= 0)
            REQUIRE(places[record.round].try_emplace(record.trial, &record - result.trials.data()).second);
    }
    std::vector<std::ptrdiff_t> distances;
    for (const auto& [round, of] : places) {
        if (of.contains(pairing.baseline) && of.contains(pairing.variant))
            distances.push_back(of.at(pairing.variant) - of.at(pairing.baseline));
    }
    return distances;
}

}  // namespace

TEST_CASE("cells share equal arms, and a lone setup is built once") {
    const FakeRun run({comparing("A/x", "A/y"), comparing("A/x", "A/z"), comparing("A/x", "A/w")}, 4, 1);
    CHECK(run.times("A") == 1);
    for (const char* action : {"A/x", "A/y", "A/z", "A/w"}) CHECK(run.times(action) == 5);
    CHECK(run.result.trials.front().round == -1);
    CHECK(run.plan.pairings[0][0].baseline == run.plan.pairings[1][0].baseline);
    const PlanTotals totals = totals_of(run.plan, run.result.header.scenario);
    CHECK(totals.trials == run.result.trials.size());
    CHECK(totals.written == Bytes{100});
    CHECK(totals.read == Bytes{200});
}

TEST_CASE("setups that are compared exist together, and are built anew for each pair") {
    const FakeRun run({comparing("A/x", "B/x"), comparing("A", "B"), comparing("C/x", "C/y")}, 4);
    for (const char* step : {"A", "B", "A/x", "B/x"}) CHECK(run.times(step) == 4);
    CHECK(run.times("C") == 1);
    CHECK(run.experiment.most_alive == 3);
    CHECK(run.experiment.alive == 0);
    const auto& events = run.experiment.events;
    std::set<std::size_t> read;
    for (std::size_t index = 0; index < events.size(); ++index) {
        if (events[index].what != "A/x") continue;
        CHECK(read.insert(events[index].set).second);
        CHECK((events[index - 1].what == "B/x" || events.at(index + 1).what == "B/x"));
    }
}

TEST_CASE("without room for both, compared setups exist one at a time") {
    const std::optional<Bytes> room = GENERATE(std::optional<Bytes>(), std::optional(Bytes{250}));
    const SimulatedRun run(
        fixed_rounds({comparing("A/x", "B/x"), comparing("A", "B"), comparing("C/x", "C/y")}, 4, 1), a_second,
        [&](FakeExperiment& experiment) { experiment.room = room; });
    CHECK(run.experiment.most_alive == 1);
    for (const std::size_t table : {0U, 1U, 2U}) CHECK(run.rounds(table) == 4);
    CHECK(run.times("C") == 1);
}

TEST_CASE("a first read that is slower biases no comparison of two layouts") {
    std::set<std::size_t> read;
    const FakeExperiment* running = nullptr;
    const SimulatedRun run(
        fixed_rounds({comparing("A/x", "A/y"), comparing("A/x", "B/x"), comparing("A/x", "C/x"),
                      comparing("A/y", "B/y"), comparing("A", "B")},
                     6),
        [&](const std::string& step) {
            return step.size() > 1 && read.insert(running->events.back().set).second ? 2 : 1;
        },
        [&](FakeExperiment& experiment) { running = &experiment; });
    for (const std::size_t table : {1U, 2U, 3U})
        CHECK(run.cell(table).baseline.values == run.cell(table).variant.values);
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

TEST_CASE(
    "in any plan and any room, each cell gets its rounds, with its arms close and in a balanced order") {
    const bool adapts = GENERATE(false, true);
    for (std::uint64_t draw = 0; draw < 200; ++draw) {
        CAPTURE(draw, adapts);
        Scenario scenario =
            fixed_rounds(drawn_tables(Seed(5) / draw), 6, static_cast<std::int64_t>(draw % 3), draw);
        if (adapts) {
            scenario.precision = 0.02;
            scenario.time_limit = Seconds(1e6);
        }
        const Bytes room{std::array<std::uint64_t, 4>{200, 350, 500, 5000}.at(draw % 4)};
        const SimulatedRun run(scenario, a_second,
                               [&](FakeExperiment& experiment) { experiment.room = room; });
        REQUIRE(Bytes{110} * static_cast<std::uint64_t>(run.experiment.most_alive) <= room);
        for (const auto& pairings : run.plan.pairings) {
            const std::vector<std::ptrdiff_t> distances = distances_in(run.result, pairings[0]);
            REQUIRE((adapts ? distances.size() >= 6 : distances.size() == 6));
            std::ptrdiff_t balance = 0;
            for (const std::ptrdiff_t distance : distances) {
                REQUIRE(std::abs(distance) <= (adapts ? 1 : 2));
                balance += distance > 0 ? 1 : -1;
                REQUIRE(std::abs(balance) <= 1);
            }
        }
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

TEST_CASE("each build is inspected once, after its first round") {
    const FakeRun lone({comparing("A/x", "A/y")}, 3);
    REQUIRE(lone.result.inspections.size() == 1);
    CHECK(lone.result.inspections[0].readings.get<std::int64_t>("after") == 3);
    CHECK(lone.result.inspections[0].trials == std::vector<TrialId>{0, 1});
    CHECK(FakeRun({comparing("A", "B")}, 3).result.inspections.size() == 6);
}

TEST_CASE("progress is reported once before each build and each action") {
    const FakeRun run({comparing("A/x", "A/y")}, 2);
    std::vector<double> times;
    for (const Progress& progress : run.forecasts) times.push_back(progress.spent.time.count());
    CHECK(times == std::vector<double>{0, 1, 2, 3, 4});
}

TEST_CASE("a cell that cannot run leaves the others, and alone is an error") {
    const FakeRun run({comparing("A/x", "impossible/x"), comparing("B/x", "B/y")}, 1);
    CHECK(run.plan.pairings[0][0].obstacle == "it is impossible");
    CHECK(run.times("A") == 0);
    CHECK(run.result.trials.size() == 2);
    CHECK_THROWS_WITH(FakeRun({comparing("impossible", "A")}, 1), has("it is impossible"));
}
