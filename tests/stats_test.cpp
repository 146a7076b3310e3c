#include <cmath>

#include "fsshare/stats/latency.hpp"
#include "fsshare/stats/ratio.hpp"
#include "fsshare/stats/summary.hpp"
#include "support/catch.hpp"

using namespace fsshare;
using Values = std::vector<double>;

TEST_CASE("summaries match known values") {
    const Values values{2, 4, 4, 4, 5, 5, 7, 9};
    CHECK(mean(values) == 5);
    CHECK(median(values) == 4.5);
    CHECK(median({9, 1, 5}) == 5);
    CHECK(standard_deviation(values) == Approx(2.1380899));
    CHECK(geometric_mean(Values{1, 4, 16}) == Approx(4));
}

TEST_CASE("Student's t matches the printed tables") {
    CHECK(student_t(1) == Approx(12.706205));
    CHECK(student_t(5) == Approx(2.570582));
    CHECK(student_t(9) == Approx(2.262157));
    CHECK(student_t(1e6) == Approx(1.959966));
}

TEST_CASE("the interval is that of the paired logarithms") {
    // The ratios are 2, 4 and 8: in powers of two, 2 ± 4.302653 ÷ √3.
    const auto estimate = paired_ratio(Values{1, 10, 0.5}, Values{2, 40, 4});
    REQUIRE((estimate && estimate->interval));
    CHECK(estimate->ratio == Approx(4));
    CHECK(estimate->interval->low == Approx(std::exp2(2 - 2.484138)));
    CHECK(estimate->interval->high == Approx(std::exp2(2 + 2.484138)));
}

TEST_CASE("a mean counts a round of zero, and its interval follows from the relative error") {
    const RatioEstimate estimate = mean_value(std::vector<double>{12, 12, 0}).value_or(RatioEstimate{});
    CHECK(estimate.ratio == Approx(8));
    // The standard error is 4, and Student's t for two degrees of freedom is 4.3027.
    CHECK(estimate.interval.value_or(Interval{}).high == Approx(8 * std::exp(4.3027 * 4 / 8)).epsilon(0.001));
    CHECK(!mean_value(std::vector<double>{0, 0}));
}

TEST_CASE("too little gives no interval, and a time of zero no ratio") {
    const auto single = paired_ratio(Values{2}, Values{3});
    REQUIRE(single);
    CHECK(single->ratio == Approx(1.5));
    CHECK_FALSE(single->interval);
    CHECK(judge(*single, 0.05) == Verdict::inconclusive);
    CHECK_FALSE(paired_ratio(Values{}, Values{}));
    CHECK_FALSE(paired_ratio(Values{0, 1}, Values{1, 1}));
    CHECK_FALSE(paired_ratio(Values{1, 1}, Values{1, 0}));
}

TEST_CASE("a verdict needs both certainty and size") {
    const auto verdict = [](double low, double ratio, double high) {
        return judge({.ratio = ratio, .interval = Interval{.low = low, .high = high}}, 0.05);
    };
    CHECK(verdict(1.01, 1.05, 1.09) == Verdict::slower);
    CHECK(verdict(0.99, 1.50, 2.27) == Verdict::inconclusive);
    CHECK(verdict(1.01, 1.02, 1.03) == Verdict::same);
    CHECK(verdict(1.02, 1.04, 1.06) == Verdict::inconclusive);
    CHECK(verdict(0.91, 0.95, 0.99) == Verdict::faster);
    CHECK(verdict(0.951, 0.99, 1.03) == Verdict::inconclusive);
    CHECK(verdict(0.953, 0.99, 1.03) == Verdict::same);
}

TEST_CASE("percentiles of latency are within 1.6%, also after storing and merging") {
    using std::chrono::nanoseconds;
    for (const std::int64_t unit : {1, 37, 1'000'003}) {
        std::array<LatencyHistogram, 2> halves;
        for (std::int64_t rank = 1; rank <= 10'000; ++rank) {
            halves.at(rank % 2 == 0 ? 0 : 1).add(nanoseconds(rank * unit));
        }
        LatencyHistogram all;
        for (const LatencyHistogram& half : halves) all.add(half.stored());
        for (const double share : {0.001, 0.5, 0.99, 0.999}) {
            CHECK(all.percentile(share)->count() * 1e9 ==
                  Approx(share * 10'000 * static_cast<double>(unit)).epsilon(0.016));
        }
        CHECK(all.longest() == nanoseconds(10'000 * unit));
    }
    LatencyHistogram one;
    CHECK_FALSE(one.percentile(0.5));
    one.add(nanoseconds(1024));
    CHECK(one.percentile(0.999) == one.longest());
}
