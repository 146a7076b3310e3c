// The search for a count, by the real scheduler on a simulated disk.

#include "fsshare/result/counts.hpp"
#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

const std::vector<std::int64_t> counts_to_try{1,  2,  3,  4,  5,  6,  7,   8,   12,
                                              16, 24, 32, 48, 64, 96, 128, 192, 256};

/// `speed_of` gives the total speed of so many streams.
Report search_with(const std::function<double(double)>& speed_of, double jitter, std::uint64_t seed,
                   std::size_t* trials = nullptr) {
    Scenario scenario;
    scenario.course = Course::best_count;
    scenario.rounds = 3;
    scenario.seed = seed;
    scenario.time_limit = Seconds(300);
    Table& table =
        scenario.tables.emplace_back(Table{.name = "read", .title = "", .measure = "act", .cells = {}});
    for (const std::int64_t count : counts_to_try) {
        table.cells.push_back({.parameters = {{.name = "streams", .value = count}},
                               .baseline = FakeExperiment::arm("A", "1"),
                               .variant = FakeExperiment::arm("A", std::to_string(count))});
    }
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
        REQUIRE(report.best.size() == 1);
        CHECK(static_cast<double>(report.best[0].streams) == heads);
        CHECK(report.tables[0].cells.size() <= 12);
        CHECK(trials <= 40);
    }
}

TEST_CASE("of counts that cannot be told apart, the smallest is advised") {
    int right = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        const Report report = search_with([](double count) { return std::min(count, 4.0); }, 0.02, seed);
        right += report.best[0].streams == 4 ? 1 : 0;
        if (seed == 0) CHECK_THAT(report.findings[0], has("Read 4 ") && has("cannot be told apart"));
    }
    CHECK(right >= 90);
}

TEST_CASE("a gain that only a deep queue brings is found") {
    CHECK(search_with([](double count) { return count < 24 ? 1 : 2; }, 0.005, 1).best[0].streams == 24);
    const Report unbounded = search_with([](double count) { return count; }, 0.005, 1);
    CHECK(unbounded.best[0].streams == 256);
    CHECK_THAT(unbounded.findings[0], has("No higher count was tried"));
}

TEST_CASE("a count that fell behind in any round does not keep up") {
    const std::vector<Costs> stalls{{{0, 0.1}}, {}, {{0, 0.4}, {1, 1.2}}, {{0, 0.9}}};
    CHECK(first_to_fall_behind(stalls, Seconds(1)) == 2);
    CHECK(first_to_fall_behind(stalls, Seconds(2)) == 4);
}
