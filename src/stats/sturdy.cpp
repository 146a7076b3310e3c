#include "fsshare/stats/sturdy.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace fsshare {
namespace {

/// A run that stops when its interval is narrow stops on lucky streaks. Only this much wider an interval then
/// holds the truth about 95% of the time.
constexpr double stated = 0.97;
constexpr std::size_t fewest_pairs_to_trim = 10;
/// Noise throws pairs off to both sides. A tail that is much heavier than the other belongs to an arm.
constexpr double most_lopsided = 5;
/// Taking whichever interval is narrower would favour lucky ones, so the gain must be clear.
constexpr double widest_worth_trimming = 0.65;
constexpr double sure = 0.999;

double half_width_of(const RatioEstimate& estimate) {
    return estimate.interval ? std::log(estimate.interval->high / estimate.ratio) : HUGE_VAL;
}

double sure_half_width_of(const RatioEstimate& estimate) {
    if (!estimate.interval || estimate.samples < 2) return HUGE_VAL;
    const auto freedom = static_cast<double>(estimate.samples - 1);
    return half_width_of(estimate) * student_t(freedom, sure) / student_t(freedom, stated);
}

std::optional<RatioEstimate> of_one_execution(std::span<const double> baseline,
                                              std::span<const double> variant) {
    std::optional<RatioEstimate> plain = paired_ratio(baseline, variant);
    if (plain && plain->interval) {
        const auto freedom = static_cast<double>(plain->samples - 1);
        const double factor =
            std::exp(half_width_of(*plain) * student_t(freedom, stated) / student_t(freedom));
        plain->interval = {.low = plain->ratio / factor, .high = plain->ratio * factor};
    }
    if (!plain || baseline.size() < fewest_pairs_to_trim) return plain;

    std::vector<double> logs;
    for (std::size_t pair = 0; pair < baseline.size(); ++pair)
        logs.push_back(std::log(variant[pair] / baseline[pair]));
    std::ranges::sort(logs);
    const std::size_t cut = logs.size() / 4;
    const std::span<const double> middle = std::span(logs).subspan(cut, logs.size() - 2 * cut);
    const double centre = mean(middle);

    // Yuen's standard error, from the values with both tails pulled in to the middle's ends.
    double below = 0;
    double above = 0;
    for (double& value : logs) {
        const double pulled = std::clamp(value, middle.front(), middle.back());
        (value < pulled ? below : above) += std::abs(value - pulled);
        value = pulled;
    }
    const auto all = static_cast<double>(logs.size());
    const auto kept = static_cast<double>(middle.size());
    const double half =
        student_t(kept - 1, stated) * standard_deviation(logs) * std::sqrt((all - 1) / (kept * (kept - 1)));

    const bool is_noise = std::max(below, above) <= std::min(below, above) * most_lopsided &&
                          std::abs(centre - std::log(plain->ratio)) <= half_width_of(*plain);
    if (!is_noise || half >= half_width_of(*plain) * widest_worth_trimming) return plain;
    return RatioEstimate{
        .ratio = std::exp(centre),
        .interval = Interval{.low = std::exp(centre - half), .high = std::exp(centre + half)},
        .samples = middle.size()};
}

}  // namespace

SturdyRatio sturdy_ratio(std::span<const double> baseline, std::span<const double> variant,
                         GroupSizes groups) {
    const auto baselines = groups_of(baseline, groups);
    const auto variants = groups_of(variant, groups);
    SturdyRatio found;
    std::vector<double> ratios;
    for (std::size_t group = 0; group < baselines.size(); ++group) {
        found.estimate = of_one_execution(baselines[group], variants[group]);
        if (!found.estimate) return {};
        found.trimmed += baselines[group].size() - found.estimate->samples;
        ratios.push_back(found.estimate->ratio);
    }
    if (ratios.size() > 1) found.estimate = typical_value(ratios);
    return found;
}

double precision_for(double ratio, double precision) {
    return precision * std::clamp(std::max(ratio, 1 / ratio) / 3, 1.0, 5.0);
}

bool is_surely_decided(const RatioEstimate& estimate, double threshold) {
    const double factor = std::exp(sure_half_width_of(estimate));
    const Interval wide{.low = estimate.ratio / factor, .high = estimate.ratio * factor};
    return judge({.ratio = estimate.ratio, .interval = wide}, threshold) != Verdict::inconclusive;
}

bool is_surely_precise(const RatioEstimate& estimate, double precision) {
    // With very many pairs, this is the 95% interval itself.
    constexpr double many = 1e6;
    return sure_half_width_of(estimate) * student_t(many, stated) / student_t(many, sure) <=
           std::log1p(precision_for(estimate.ratio, precision));
}

}  // namespace fsshare
