#include "fsshare/stats/spread.hpp"

#include <algorithm>
#include <cmath>

namespace fsshare {
namespace {

constexpr std::uint64_t resamples = 999;

struct Moments {
    double count;
    double mean;
    double variance;
};

Moments moments_of(std::span<const double> values) {
    const double deviation = standard_deviation(values);
    return {
        .count = static_cast<double>(values.size()), .mean = mean(values), .variance = deviation * deviation};
}

double variation_of(std::span<const Moments> groups) {
    double sum = 0;
    for (const Moments& group : groups) sum += std::sqrt(group.variance) / group.mean;
    return sum / static_cast<double>(groups.size());
}

double impact_of(std::span<const Moments> groups) {
    std::vector<double> means;
    double squares = 0;
    double freedom = 0;
    double inverse_counts = 0;
    for (const Moments& group : groups) {
        means.push_back(group.mean);
        squares += group.variance * (group.count - 1);
        freedom += group.count - 1;
        inverse_counts += 1 / group.count;
    }
    const double within = squares / freedom;
    // The means' variance already holds 1/n of the variance within.
    const double rest = 1 - inverse_counts / static_cast<double>(groups.size());
    return std::sqrt(moments_of(means).variance / within + rest);
}

std::vector<Moments> resample(const std::vector<std::span<const double>>& groups, Seed seed) {
    std::vector<Moments> drawn;
    std::vector<double> values;
    for (std::size_t place = 0; place < groups.size(); ++place) {
        const Seed draws = seed / place;
        const std::span<const double> group = groups[draws.below(groups.size())];
        values.resize(group.size());
        for (std::size_t index = 0; index < group.size(); ++index) {
            values[index] = group[(draws / index).below(group.size())];
        }
        drawn.push_back(moments_of(values));
    }
    return drawn;
}

std::optional<Bootstrapped> bootstrap(const std::vector<std::span<const double>>& groups,
                                      double (*statistic)(std::span<const Moments>), Seed seed) {
    std::vector<Moments> observed;
    observed.reserve(groups.size());
    for (const auto& group : groups) observed.push_back(moments_of(group));
    Bootstrapped result{.value = statistic(observed), .interval = {}};
    if (!std::isfinite(result.value)) return std::nullopt;

    std::vector<double> replicas;
    for (std::uint64_t draw = 0; draw < resamples; ++draw) {
        const double replica = statistic(resample(groups, seed / draw));
        replicas.push_back(std::isnan(replica) ? HUGE_VAL : replica);
    }
    std::ranges::sort(replicas);
    constexpr std::size_t tail = (resamples + 1) / 40 - 1;
    const Interval interval{.low = replicas[tail], .high = replicas[resamples - 1 - tail]};
    if (std::isfinite(interval.high)) result.interval = interval;
    return result;
}

}  // namespace

Spread spread_of(std::span<const double> values, GroupSizes groups, Seed seed) {
    Spread spread{.mean = mean(values)};
    if (values.size() > 1) spread.deviation = standard_deviation(values);
    std::vector<std::span<const double>> executions = groups_of(values, groups);
    std::erase_if(executions, [](std::span<const double> rounds) { return rounds.size() < 2; });
    if (!executions.empty()) spread.variation = bootstrap(executions, variation_of, seed);
    if (executions.size() > 1) spread.impact_factor = bootstrap(executions, impact_of, seed);
    return spread;
}

RatioOfMeans ratio_of_means(const Spread& baseline, const Spread& variant) {
    RatioOfMeans figure{.ratio = variant.mean / baseline.mean, .deviation = {}};
    if (baseline.deviation && variant.deviation) {
        figure.deviation =
            figure.ratio * std::hypot(*baseline.deviation / baseline.mean, *variant.deviation / variant.mean);
    }
    return figure;
}

}  // namespace fsshare
