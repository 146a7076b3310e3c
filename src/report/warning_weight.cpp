#include "warning_weight.hpp"

#include <cmath>
#include <utility>

#include "fsshare/stats/sturdy.hpp"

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

/// The seconds of the rounds that a warning does not touch.
struct UntouchedRounds {
    std::vector<double> baseline;
    std::vector<double> variant;
    std::vector<std::size_t> rounds;
    std::vector<bool> repeats;

    UntouchedRounds(const TrialWarning& warning, const PairedSamples& samples, const Host& host) {
        std::size_t index = 0;
        bool set_is_kept = false;
        for (const std::size_t count : samples.rounds) {
            const std::size_t before = baseline.size();
            for (const std::size_t end = index + count; index < end; ++index) {
                set_is_kept = set_is_kept && samples.repeats[index];
                if (warning.applies(*samples.baseline[index], host) ||
                    warning.applies(*samples.variant[index], host))
                    continue;
                repeats.push_back(std::exchange(set_is_kept, true));
                baseline.push_back(samples.baseline[index]->time.count());
                variant.push_back(samples.variant[index]->time.count());
            }
            if (baseline.size() > before) rounds.push_back(baseline.size() - before);
        }
    }
};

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
    const UntouchedRounds untouched(warning, samples, host);
    const std::optional<RatioEstimate> estimate =
        cell.trimmed > 0 || !cell.repeats.empty()
            ? sturdy_ratio(untouched.baseline, untouched.variant, untouched.rounds, untouched.repeats)
                  .estimate
            : paired_ratio(untouched.baseline, untouched.variant, untouched.rounds);
    if (untouched.baseline.size() * 2 <= samples.baseline.size() || !estimate || matters(*estimate))
        return true;
    // A fault that hits both arms leaves the ratio as it is, but not the speeds, which comparisons judge.
    const auto moves = [&](const ArmReport& arm, const std::vector<double>& rest) {
        return std::abs(std::log(geometric_mean(arm.values, cell.rounds) /
                                 geometric_mean(rest, untouched.rounds))) > std::log1p(threshold);
    };
    return moves(cell.baseline, untouched.baseline) || moves(cell.variant, untouched.variant);
}

}  // namespace fsshare
