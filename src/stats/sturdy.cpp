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
/// When the middle pairs may stand for all.
struct Trimming {
    /// Noise hits both arms. Extremes that are so much heavier in one arm belong to that arm.
    double most_lopsided;
    /// Of the plain interval. Taking whichever is narrower would favour lucky ones, so the gain must be
    /// clear.
    double widest_share;
};
constexpr Trimming of_outliers{.most_lopsided = 2.5, .widest_share = 0.5};
/// A spell mostly covers both arms of a pair, and an arm's own stalls do not. So where the arms' values go up
/// and down together, far-off pairs are surer to be noise.
constexpr Trimming of_spells{.most_lopsided = 4, .widest_share = 0.7};
constexpr double least_correlation_of_spells = 0.3;
/// Extremes that move the figure by less are not worth a wide interval.
constexpr double negligible_shift = 0.01;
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
    /// Of their ratios, and of their arms.
    std::vector<double> logs;
    std::vector<double> baseline_logs;
    std::vector<double> variant_logs;
    /// How many in a row were read from the same sets of files.
    std::vector<std::size_t> sets;

    void add(double baseline, double variant, bool is_repeat) {
        logs.push_back(std::log(variant / baseline));
        baseline_logs.push_back(std::log(baseline));
        variant_logs.push_back(std::log(variant));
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

    [[nodiscard]] bool show_spells() const {
        return correlation(baseline_logs, variant_logs) > least_correlation_of_spells;
    }

    /// A quarter. In spells it is up to a third, as long as eight sets' worth of pairs stay to tell the
    /// noise.
    [[nodiscard]] std::size_t cut_from_each_end() const {
        if (!show_spells()) return logs.size() / 4;
        const std::size_t spare_sets = sets.size() - std::min<std::size_t>(sets.size(), 8);
        return std::clamp(logs.size() * spare_sets / sets.size() / 2, logs.size() / 4, logs.size() / 3);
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

/// Slow spells widen the range of both arms' values alike, and would hide one arm's stalls among the ratios.
/// So this weighs what lies beyond the range that the arms have in common, once `middle` is taken out.
bool has_extremes_in_one_arm(const Pairs& pairs, const RatioEstimate& middle, double most_lopsided) {
    std::vector<double> baseline = pairs.baseline_logs;
    std::vector<double> variant = pairs.variant_logs;
    for (double& value : variant) value -= std::log(middle.ratio);
    std::ranges::sort(baseline);
    std::ranges::sort(variant);
    const std::size_t fifth = baseline.size() / 5;
    const std::size_t last = baseline.size() - 1 - fifth;
    const double low = std::max(baseline[fifth], variant[fifth]);
    const double high = std::max(low, std::min(baseline[last], variant[last]));
    double up = 0;
    double down = 0;
    for (std::size_t rank = 0; rank < baseline.size(); ++rank) {
        for (const double pull : {variant[rank] - std::clamp(variant[rank], low, high),
                                  std::clamp(baseline[rank], low, high) - baseline[rank]})
            (pull > 0 ? up : down) += std::abs(pull);
    }
    const double shift = std::abs(up - down) / static_cast<double>(baseline.size());
    return std::max(up, down) > std::min(up, down) * most_lopsided &&
           shift > std::max(half_width_of(middle), negligible_shift);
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
    const std::size_t cut = pairs.cut_from_each_end();
    const std::span<const double> middle = std::span(sorted).subspan(cut, logs.size() - 2 * cut);
    const double centre = mean(middle);

    // Yuen's standard error, from the values with both tails pulled in to the middle's ends.
    std::vector<double> pulled = logs;
    for (double& value : pulled) value = std::clamp(value, middle.front(), middle.back());
    const auto all = static_cast<double>(logs.size());
    const auto kept = static_cast<double>(middle.size());
    const RatioEstimate trimmed = estimate_from(
        centre, pairs.standard_error_of(pulled) * std::sqrt(all * (all - 1) / (kept * (kept - 1))),
        std::min(middle.size(), pairs.sets.size()), pairs);

    const Trimming trimming = pairs.show_spells() ? of_spells : of_outliers;
    const bool is_noise = std::abs(centre - mean(logs)) <= half_width_of(plain) &&
                          !has_extremes_in_one_arm(pairs, trimmed, trimming.most_lopsided);
    if (!is_noise || half_width_of(trimmed) >= half_width_of(plain) * trimming.widest_share)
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
            pairs.add(baseline[index], variant[index], !repeats.empty() && repeats[index]);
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
    for (std::size_t index = 0; index < values.size(); ++index) pairs.add(1, values[index], repeats[index]);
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
