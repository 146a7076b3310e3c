// How often the 95% interval holds the truth, in seeded simulations.

#include "fsshare/stats/noise.hpp"
#include "fsshare/stats/spread.hpp"
#include "support/catch.hpp"
#include "support/simulated_run.hpp"

using namespace fsshare;
using namespace fsshare::test;

namespace {

using Values = std::vector<double>;
constexpr double truth = 1.3;

struct Rounds {
    Values baseline;
    Values variant;
    std::vector<std::size_t> executions;

    void add_execution(std::size_t rounds, const std::function<double()>& noise, double bias = 1) {
        executions.push_back(rounds);
        for (std::size_t round = 1; round <= rounds; ++round) {
            const auto shared_drift = static_cast<double>(round);
            baseline.push_back(shared_drift * noise());
            variant.push_back(shared_drift * noise() * truth * bias);
        }
    }
};

double coverage(int runs, const std::function<Rounds()>& simulate, double of = truth) {
    int covered = 0;
    for (int run = 0; run < runs; ++run) {
        const Rounds rounds = simulate();
        const auto estimate = paired_ratio(rounds.baseline, rounds.variant, rounds.executions);
        if (estimate && estimate->interval && estimate->interval->low <= of &&
            of <= estimate->interval->high) {
            ++covered;
        }
    }
    return static_cast<double>(covered) / runs;
}

}  // namespace

TEST_CASE("the interval covers the truth 93 to 97% of the time on log-normal noise") {
    Noise noise(1);
    const std::size_t rounds = GENERATE(3U, 10U, 30U);
    const double share = coverage(2000, [&] {
        Rounds run;
        run.add_execution(rounds, [&] { return noise.log_normal(0.2); });
        return run;
    });
    CHECK(share == Approx(0.95).margin(0.02));
}

TEST_CASE("it covers at least 90% when one time in ten is five times too long") {
    Noise noise(2);
    const double share = coverage(2000, [&] {
        Rounds run;
        run.add_execution(10, [&] { return (noise.uniform() < 0.1 ? 5 : 1) * noise.log_normal(0.05); });
        return run;
    });
    CHECK(share >= 0.9);
}

TEST_CASE("it covers at least 90% when each of six executions falls into one of two modes") {
    Noise noise(3);
    const auto simulate = [&] {
        Rounds run;
        for (int execution = 0; execution < 6; ++execution) {
            run.add_execution(
                10, [&] { return noise.log_normal(0.03); }, noise.uniform() < 0.5 ? 1.2 : 1 / 1.2);
        }
        return run;
    };
    CHECK(coverage(2000, simulate) >= 0.9);
    // The same rounds taken as one execution would claim far too much.
    CHECK(coverage(500, [&] {
              Rounds run = simulate();
              run.executions.clear();
              return run;
          }) < 0.6);
}

TEST_CASE("the impact factor is 1 where executions do not matter, and grows with what they add") {
    Noise noise(5);
    const double between = GENERATE(0.0, 0.1);
    Values times;
    const std::vector<std::size_t> executions(20, 10);
    for (const std::size_t rounds : executions) {
        const double level = noise.log_normal(between);
        for (std::size_t round = 0; round < rounds; ++round) times.push_back(level * noise.log_normal(0.02));
    }
    const Spread spread = spread_of(times, executions, Seed(1));
    const double expected = std::hypot(between, 0.02) / 0.02;
    REQUIRE((spread.impact_factor && spread.impact_factor->interval && spread.variation &&
             spread.variation->interval));
    CHECK(spread.impact_factor->value == Approx(expected).epsilon(0.25));
    CHECK(spread.impact_factor->interval->low < expected);
    CHECK(spread.impact_factor->interval->high > expected);
    CHECK(spread.variation->value == Approx(0.02).epsilon(0.15));
    CHECK(spread.variation->interval->low < spread.variation->value);
    CHECK_FALSE(spread_of(times, {}, Seed(1)).impact_factor);
}

TEST_CASE("the thesis's figure propagates both deviations") {
    const RatioOfMeans figure =
        ratio_of_means({.mean = 10, .deviation = 0.3}, {.mean = 20, .deviation = 0.8});
    CHECK(figure.ratio == 2);
    CHECK(figure.deviation.value_or(0) == Approx(0.1));
}

TEST_CASE("plain noise is seldom called drift or an outlier, and the real things are") {
    Noise noise(6);
    int alarms = 0;
    Values times(10);
    for (int run = 0; run < 1000; ++run) {
        for (double& time : times) time = noise.log_normal(0.05);
        if (drift_in(times) || !outliers_in(times).empty()) ++alarms;
    }
    CHECK(alarms < 20);
    CHECK(drift_in(Values{1, 1.1, 1.19, 1.35, 1.45, 1.6}).value_or(0) == Approx(1.6).epsilon(0.02));
    CHECK(outliers_in(Values{1, 1.01, 3, 0.99, 1}) == Values{std::exp(std::log(3))});
}

TEST_CASE("the rounds that a cell is said to need would settle it, and fewer would not") {
    const auto with = [](double ratio, std::size_t samples) {
        const auto count = static_cast<double>(samples);
        const double factor = std::exp(student_t(count - 1) * 0.3 / std::sqrt(count));
        return RatioEstimate{.ratio = ratio,
                             .interval = Interval{.low = ratio / factor, .high = ratio * factor},
                             .samples = samples};
    };
    const double ratio = GENERATE(1.1, 1.01, 0.9);
    const std::size_t more = samples_to_settle(with(ratio, 10), 0.05).value_or(0);
    CHECK(judge(with(ratio, 10 + more), 0.05) != Verdict::inconclusive);
    CHECK(judge(with(ratio, 9 + more), 0.05) == Verdict::inconclusive);
    CHECK_FALSE(samples_to_settle(with(1.0499999, 10), 0.05));
}
