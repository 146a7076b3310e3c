#include "fsshare/stats/ratio.hpp"

#include <cmath>
#include <vector>

#include <algorithm>
#include "fsshare/stats/summary.hpp"

namespace fsshare {

namespace {

double freedom_of(std::size_t samples) {
    return static_cast<double>(samples - 1);
}

/// Of the log ratio.
std::optional<double> standard_error_of(const RatioEstimate& estimate) {
    if (!estimate.interval || estimate.samples < 2) return std::nullopt;
    return std::log(estimate.interval->high / estimate.ratio) / student_t(freedom_of(estimate.samples));
}

}  // namespace

std::optional<Interval> interval_around(double ratio, double half) {
    const Interval interval{.low = ratio * std::exp(-half), .high = ratio * std::exp(half)};
    return std::isfinite(interval.high) ? std::optional(interval) : std::nullopt;
}

std::optional<RatioEstimate> paired_ratio(std::span<const double> baseline, std::span<const double> variant,
                                          GroupSizes groups) {
    if (baseline.empty() || baseline.size() != variant.size()) return std::nullopt;
    std::vector<double> logs;
    for (std::size_t pair = 0; pair < baseline.size(); ++pair) {
        const double ratio = variant[pair] / baseline[pair];
        if (baseline[pair] <= 0 || variant[pair] <= 0 || !std::isnormal(ratio)) return std::nullopt;
        logs.push_back(std::log(ratio));
    }
    if (groups.size() > 1) {
        std::vector<double> means;
        for (const auto group : groups_of(logs, groups)) means.push_back(mean(group));
        logs = std::move(means);
    }

    RatioEstimate estimate{.ratio = std::exp(mean(logs)), .interval = {}, .samples = logs.size()};
    if (logs.size() < 2) return estimate;
    const double error = standard_deviation(logs) / std::sqrt(static_cast<double>(logs.size()));
    estimate.interval = interval_around(estimate.ratio, student_t(freedom_of(logs.size())) * error);
    return estimate;
}

RatioEstimate quotient_of(const RatioEstimate& other, const RatioEstimate& reference, double confidence) {
    RatioEstimate quotient{.ratio = other.ratio / reference.ratio, .interval = {}};
    const std::optional<double> a = standard_error_of(other);
    const std::optional<double> b = standard_error_of(reference);
    if (!a || !b) return quotient;
    const double error = std::hypot(*a, *b);
    const double freedom = 1 / (std::pow(*a / error, 4) / freedom_of(other.samples) +
                                std::pow(*b / error, 4) / freedom_of(reference.samples));
    quotient.interval = interval_around(
        quotient.ratio, std::isnormal(freedom) ? student_t(freedom, confidence) * error : error);
    return quotient;
}

double confidence_for(std::size_t intervals) {
    return 1 - 0.05 / static_cast<double>(std::max<std::size_t>(intervals, 1));
}

std::optional<RatioEstimate> typical_value(std::span<const double> values, GroupSizes groups) {
    return paired_ratio(std::vector<double>(values.size(), 1), values, groups);
}

std::optional<RatioEstimate> mean_value(std::span<const double> values, GroupSizes groups) {
    const double centre = values.empty() ? 0 : mean(values);
    if (centre <= 0) return std::nullopt;
    // The logarithms of these lie on the tangent of the logarithm at the mean.
    std::vector<double> linearised;
    linearised.reserve(values.size());
    for (const double value : values) linearised.push_back(centre * std::exp(value / centre - 1));
    return typical_value(linearised, groups);
}

RatioEstimate mean_of(std::span<const RatioEstimate> estimates) {
    std::vector<double> ratios;
    std::vector<double> halves;
    std::size_t samples = estimates.front().samples;
    for (const RatioEstimate& estimate : estimates) {
        ratios.push_back(estimate.ratio);
        if (estimate.interval) halves.push_back(std::log(estimate.interval->high / estimate.ratio));
        samples = std::min(samples, estimate.samples);
    }
    const double ratio = geometric_mean(ratios);
    return {.ratio = ratio,
            .interval = halves.size() == ratios.size() ? interval_around(ratio, mean(halves)) : std::nullopt,
            .samples = samples};
}

RatioEstimate scaled(RatioEstimate estimate, double factor) {
    estimate.ratio *= factor;
    if (estimate.interval) {
        estimate.interval = {.low = estimate.interval->low * factor,
                             .high = estimate.interval->high * factor};
    }
    return estimate;
}

std::optional<std::size_t> samples_to_settle(const RatioEstimate& estimate, double threshold) {
    constexpr std::size_t most_samples = 1'000'000;
    const std::optional<double> error = standard_error_of(estimate);
    if (!error) return std::nullopt;
    const double deviation = *error * std::sqrt(static_cast<double>(estimate.samples));
    const auto settles = [&](std::size_t samples) {
        const double half =
            student_t(freedom_of(samples)) * deviation / std::sqrt(static_cast<double>(samples));
        return judge({.ratio = estimate.ratio, .interval = interval_around(estimate.ratio, half)},
                     threshold) != Verdict::inconclusive;
    };
    std::size_t too_few = estimate.samples;
    std::size_t enough = estimate.samples + most_samples;
    if (!settles(enough)) return std::nullopt;
    while (enough - too_few > 1) {
        const std::size_t middle = (too_few + enough) / 2;
        (settles(middle) ? enough : too_few) = middle;
    }
    return enough - estimate.samples;
}

Verdict judge(const RatioEstimate& estimate, double threshold) {
    if (!estimate.interval) return Verdict::inconclusive;
    const auto [low, high] = *estimate.interval;
    const double above = 1 + threshold;
    const double below = 1 / above;
    if (low > 1 && estimate.ratio >= above) return Verdict::slower;
    if (high < 1 && estimate.ratio <= below) return Verdict::faster;
    if (low >= below && high <= above) return Verdict::same;
    return Verdict::inconclusive;
}

std::string_view name_of(Verdict verdict) {
    switch (verdict) {
        case Verdict::slower: return "slower";
        case Verdict::faster: return "faster";
        case Verdict::same: return "same";
        case Verdict::inconclusive: return "inconclusive";
        case Verdict::unsupported: break;
    }
    return "unsupported";
}

}  // namespace fsshare
