#include "warning_weight.hpp"

#include <cmath>

namespace fsshare {
namespace {

/// A smaller shift than this share of the threshold could only tip a verdict that is a toss-up anyway.
constexpr double negligible_share = 0.2;

/// The most by which the warning can have moved the cell's ratio, as a share.
double largest_shift(const TrialWarning& warning, const PairedSamples& samples, const Host& host) {
    double sum = 0;
    for (const Samples* arm : {&samples.baseline, &samples.variant}) {
        for (const Measurement* trial : *arm) {
            if (warning.applies(*trial, host)) sum += warning.largest_effect(*trial, host);
        }
    }
    return sum / static_cast<double>(samples.baseline.size());
}

}  // namespace

bool could_change_verdict(const TrialWarning& warning, const CellReport& cell, const PairedSamples& samples,
                          const Host& host, double threshold) {
    if (!cell.estimate) return true;
    const auto matters = [&](const RatioEstimate& other) {
        const double shift = std::abs(std::log(other.ratio / cell.estimate->ratio));
        const double least = std::log1p(threshold);
        return shift > least || (shift > least * negligible_share && judge(other, threshold) != cell.verdict);
    };
    if (warning.largest_effect != nullptr) {
        const double factor = 1 + largest_shift(warning, samples, host);
        if (!matters(scaled(*cell.estimate, factor)) && !matters(scaled(*cell.estimate, 1 / factor)))
            return false;
    }
    const PairedSamples untouched =
        samples.without([&](const Measurement& trial) { return warning.applies(trial, host); });
    const std::optional<RatioEstimate> estimate =
        ratio_of(untouched, cell.compared, cell.trimmed > 0 || !cell.repeats.empty()).estimate;
    if (untouched.baseline.size() * 2 <= samples.baseline.size() || !estimate || matters(*estimate))
        return true;
    // A fault that hits both arms leaves the ratio as it is, but not the speeds, which comparisons judge.
    const auto moves = [&](const ArmReport& arm, const Samples& rest) {
        return std::abs(std::log(geometric_mean(arm.values, cell.rounds) /
                                 geometric_mean(values_of(rest, cell.compared), untouched.rounds))) >
               std::log1p(threshold);
    };
    return moves(cell.baseline, untouched.baseline) || moves(cell.variant, untouched.variant);
}

}  // namespace fsshare
