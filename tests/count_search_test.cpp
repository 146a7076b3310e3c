// The search for a count, by the real scheduler on a simulated disk.

#include <set>

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/result/counts.hpp"
#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const std::vector<std::int64_t> counts_to_try{1,  2,  3,  4,  5,  6,  7,   8,   12,
                                              16, 24, 32, 48, 64, 96, 128, 192, 256};

Scenario search_among(const std::vector<std::int64_t>& counts, std::uint64_t seed) {
    Scenario scenario;
    scenario.course = Course::best_count;
    scenario.rounds = 3;
    scenario.seed = seed;
    scenario.time_limit = Seconds(300);
    Table& table =
        scenario.tables.emplace_back(Table{.name = "read", .title = "", .measure = "act", .cells = {}});
    for (const std::int64_t count : counts) {
        table.cells.push_back({.parameters = {{.name = "streams", .value = count}},
                               .baseline = FakeExperiment::arm("A", "1"),
                               .variant = FakeExperiment::arm("A", std::to_string(count))});
    }
    return scenario;
}

/// Up to 72 streams keep up in a count's first trial, and fewer in the long ones that follow.
SimulatedRun search_with_late_stalls(Seconds time_limit, int most_for_long = 44,
                                     const std::vector<std::int64_t>& counts = {
                                         1, 8, 16, 24, 32, 36, 40, 44, 48, 52, 56, 60, 64, 72, 80, 96, 128}) {
    Scenario scenario = search_among(counts, 1);
    scenario.kind = "streams";
    scenario.rounds = 2;
    scenario.time_limit = time_limit;
    scenario.tables[0].compared.reading = reading::longest_wait;
    for (Cell& cell : scenario.tables[0].cells) {
        cell.variant.set("background_writers", std::int64_t{1});
        cell.variant.set("background_rate", 1_MiB);
    }
    const FakeExperiment* running = nullptr;
    double stall = 0;
    const auto seconds_of = [&](const std::string& step) {
        const int count = step == "A" ? 1 : std::stoi(step.substr(2));
        const bool is_long = running->least_time > Seconds{};
        stall = count > (is_long ? most_for_long : 72) ? 2 : 0.1;
        return is_long ? running->least_time.count() / (stall > 1 ? 2 : 1) : 1;
    };
    return {scenario, seconds_of, [&](FakeExperiment& experiment) {
                running = &experiment;
                experiment.readings = [&] {
                    return Fields{
                        {.name = reading::longest_wait, .value = stall},
                        {.name = reading::longest_stall, .value = stall},
                        {.name = reading::watched, .value = std::max(1.0, running->least_time.count())}};
                };
            }};
}

/// `speed_of` gives the total speed of so many streams.
Report search_with(const std::function<double(double)>& speed_of, double jitter, std::uint64_t seed,
                   std::size_t* trials = nullptr) {
    const Scenario scenario = search_among(counts_to_try, seed);
    Noise noise(seed);
    const SimulatedRun run(scenario, [&](const std::string& step) {
        return step == "A" ? 1 : noise.log_normal(jitter) / speed_of(std::stod(step.substr(2)));
    });
    if (trials != nullptr) *trials = run.result.trials.size();
    return analyse(run.result);
}

}  // namespace

TEST_CASE("the search finds the count of the heads, and tries few others") {
    const double heads = GENERATE(1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 64);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        std::size_t trials = 0;
        const Report report = search_with(
            [heads](double count) {
                return count <= heads ? count : heads * std::max(0.45, heads / count * 0.9);
            },
            0.01, seed, &trials);
        CAPTURE(heads, seed);
        REQUIRE(storage_of(report).best.size() == 1);
        CHECK(static_cast<double>(storage_of(report).best[0].streams) == heads);
        CHECK(report.tables[0].cells.size() <= 12);
        CHECK(trials <= 40);
    }
}

TEST_CASE("of counts that cannot be told apart, the smallest is advised") {
    int right = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Report report = search_with([](double count) { return std::min(count, 4.0); }, 0.02, seed);
        right += storage_of(report).best[0].streams == 4 ? 1 : 0;
        if (seed == 0) CHECK_THAT(report.findings[0], has("Read 4 ") && has("cannot be told apart"));
    }
    CHECK(right >= 90);
}

TEST_CASE("a gain that only a deep queue brings is found") {
    CHECK(
        storage_of(search_with([](double count) { return count < 24 ? 1 : 2; }, 0.005, 1)).best[0].streams ==
        24);
    const Report unbounded = search_with([](double count) { return count; }, 0.005, 1);
    CHECK(storage_of(unbounded).best[0].streams == 256);
    CHECK_THAT(unbounded.findings[0], has("No higher count was tried"));
}

TEST_CASE("a count that fell behind in any round does not keep up") {
    const std::vector<Costs> stalls{{{0, 0.1}}, {}, {{0, 0.4}, {1, 1.2}}, {{0, 0.9}}};
    CHECK(first_to_fall_behind(stalls, Seconds(1)) == 2);
    CHECK(first_to_fall_behind(stalls, Seconds(2)) == 4);
}

TEST_CASE("where stalls come late, the search steps down until a count is confirmed") {
    const SimulatedRun run = search_with_late_stalls(Seconds(240));
    const BestCount best = storage_of(analyse(run.result)).best.at(0);
    CAPTURE(run.experiment.log());
    CHECK(best.streams == 44);
    CHECK(best.is_sure);
    CHECK(best.next_streams == 48);
}

TEST_CASE("a single stream is confirmed like any other count") {
    const Report report = analyse(search_with_late_stalls(Seconds(240), 0, {1, 8}).result);
    CHECK(storage_of(report).best.at(0).streams == 0);
    CHECK(storage_of(report).best.at(0).next_streams == 1);
}

TEST_CASE("writers are not sure to keep up until they were watched past a commit") {
    const Report report = analyse(search_with_late_stalls(Seconds(120), 44, {1, 8}).result);
    CHECK(storage_of(report).best.at(0).streams == 8);
    CHECK(!storage_of(report).best.at(0).is_sure);
    CHECK_THAT(report.findings[0], has("watched for 20") && has("may be fewer"));
}

TEST_CASE("a count that there is no time to confirm is not sure, and the limit holds") {
    const SimulatedRun run = search_with_late_stalls(Seconds(14));
    const Report report = analyse(run.result);
    CHECK(run.experiment.clock <= Seconds(14 * 1.1));
    CHECK(!storage_of(report).best.at(0).is_sure);
    CHECK_THAT(report.findings[0], has("no time to confirm"));
}
