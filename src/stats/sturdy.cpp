#include "fsshare/stats/sturdy.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace fsshare {
namespace {

/// A run that stops when its interval is narrow stops on lucky streaks. Only this much wider an interval then
/// holds the truth about 95% of the time.
constexpr double stated = 0.97;
constexpr std::size_t fewest_pairs_to_trim = 10;
constexpr std::size_t fewest_sets_to_trim = 4;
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

/// The pairs of one execution.
struct Pairs {
    std::vector<double> logs;
    /// How many in a row were read from the same sets of files.
    std::vector<std::size_t> sets;

    void add(double ratio, bool is_repeat) {
        logs.push_back(std::log(ratio));
        if (sets.empty() || !is_repeat) sets.push_back(0);
        ++sets.back();
    }

    /// The degrees of freedom of the standard error. A few large sets outweigh many small ones.
    [[nodiscard]] double freedom() const {
        const double squares = std::inner_product(
            sets.begin(), sets.end(), sets.begin(), 0.0, std::plus(),
            [](std::size_t one, std::size_t other) { return static_cast<double>(one * other); });
        return std::max(1.0, std::round(std::pow(static_cast<double>(logs.size()), 2) / squares) - 1);
    }

    /// Of the mean of values that stand for the pairs. It leaves out each set in turn, as its pairs err
    /// together; with one pair from each, that is the usual standard error.
    [[nodiscard]] double standard_error_of(std::span<const double> values) const {
        const double centre = mean(values);
        double sum = 0;
        for (const auto set : groups_of(values, sets)) {
            sum += std::pow((mean(set) - centre) * static_cast<double>(set.size()) /
                                static_cast<double>(values.size() - set.size()),
                            2);
        }
        return std::sqrt(sum * (1 - 1 / static_cast<double>(sets.size())));
    }
};

RatioEstimate estimate_from(double centre, double standard_error, std::size_t samples, const Pairs& pairs) {
    const double half =
        student_t(std::min(static_cast<double>(samples - 1), pairs.freedom()), stated) * standard_error;
    return {
        .ratio = std::exp(centre), .interval = interval_around(std::exp(centre), half), .samples = samples};
}

SturdyRatio of_one_execution(const Pairs& pairs) {
    const std::vector<double>& logs = pairs.logs;
    if (pairs.sets.size() < 2)
        return {.estimate = RatioEstimate{.ratio = std::exp(mean(logs)), .interval = {}, .samples = 1}};
    const RatioEstimate plain =
        estimate_from(mean(logs), pairs.standard_error_of(logs), pairs.sets.size(), pairs);
    if (logs.size() < fewest_pairs_to_trim || pairs.sets.size() < fewest_sets_to_trim)
        return {.estimate = plain};

    std::vector<double> sorted = logs;
    std::ranges::sort(sorted);
    const std::size_t cut = logs.size() / 4;
    const std::span<const double> middle = std::span(sorted).subspan(cut, logs.size() - 2 * cut);
    const double centre = mean(middle);

    // Yuen's standard error, from the values with both tails pulled in to the middle's ends.
    double below = 0;
    double above = 0;
    std::vector<double> pulled;
    for (const double value : logs) {
        pulled.push_back(std::clamp(value, middle.front(), middle.back()));
        (value < pulled.back() ? below : above) += std::abs(value - pulled.back());
    }
    const auto all = static_cast<double>(logs.size());
    const auto kept = static_cast<double>(middle.size());
    const RatioEstimate trimmed = estimate_from(
        centre, pairs.standard_error_of(pulled) * std::sqrt(all * (all - 1) / (kept * (kept - 1))),
        std::min(middle.size(), pairs.sets.size()), pairs);

    const bool is_noise = std::max(below, above) <= std::min(below, above) * most_lopsided &&
                          std::abs(centre - mean(logs)) <= half_width_of(plain);
    if (!is_noise || half_width_of(trimmed) >= half_width_of(plain) * widest_worth_trimming)
        return {.estimate = plain};
    return {.estimate = trimmed, .trimmed = 2 * cut};
}

}  // namespace

SturdyRatio sturdy_ratio(std::span<const double> baseline, std::span<const double> variant, GroupSizes groups,
                         const std::vector<bool>& repeats) {
    if (!paired_ratio(baseline, variant)) return {};
    SturdyRatio found;
    std::vector<double> ratios;
    std::size_t index = 0;
    for (const auto execution : groups_of(baseline, groups)) {
        Pairs pairs;
        for (const std::size_t end = index + execution.size(); index < end; ++index)
            pairs.add(variant[index] / baseline[index], !repeats.empty() && repeats[index]);
        const SturdyRatio own = of_one_execution(pairs);
        found = {.estimate = own.estimate, .trimmed = found.trimmed + own.trimmed};
        ratios.push_back(own.estimate.value_or(RatioEstimate{}).ratio);
    }
    if (ratios.size() > 1) found.estimate = typical_value(ratios);
    return found;
}

std::optional<RatioEstimate> typical_value_by_sets(std::span<const double> values,
                                                   const std::vector<bool>& repeats) {
    std::optional<RatioEstimate> estimate = typical_value(values);
    if (!estimate) return estimate;
    Pairs pairs;
    for (std::size_t index = 0; index < values.size(); ++index) pairs.add(values[index], repeats[index]);
    estimate->samples = pairs.sets.size();
    estimate->interval =
        pairs.sets.size() < 2
            ? std::nullopt
            : interval_around(estimate->ratio, student_t(static_cast<double>(pairs.sets.size() - 1)) *
                                                   pairs.standard_error_of(pairs.logs));
    return estimate;
}

double precision_for(double ratio, double precision) {
    return precision * std::clamp(std::max(ratio, 1 / ratio) / 3, 1.0, 5.0);
}

bool is_surely_decided(const RatioEstimate& estimate, double threshold) {
    const std::optional<Interval> wide = interval_around(estimate.ratio, sure_half_width_of(estimate));
    return judge({.ratio = estimate.ratio, .interval = wide}, threshold) != Verdict::inconclusive;
}

bool is_surely_precise(const RatioEstimate& estimate, double precision) {
    // With very many pairs, this is the 95% interval itself.
    constexpr double many = 1e6;
    return sure_half_width_of(estimate) * student_t(many, stated) / student_t(many, sure) <=
           std::log1p(precision_for(estimate.ratio, precision));
}

}  // namespace fsshare
