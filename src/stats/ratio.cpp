#include "fsshare/stats/ratio.hpp"

#include <cmath>
#include <vector>

#include "fsshare/stats/summary.hpp"

namespace fsshare {

std::optional<RatioEstimate> paired_ratio(std::span<const double> baseline, std::span<const double> variant) {
    if (baseline.empty() || baseline.size() != variant.size()) return std::nullopt;
    std::vector<double> logs;
    for (std::size_t pair = 0; pair < baseline.size(); ++pair) {
        const double ratio = variant[pair] / baseline[pair];
        if (baseline[pair] <= 0 || variant[pair] <= 0 || !std::isnormal(ratio)) return std::nullopt;
        logs.push_back(std::log(ratio));
    }
    const double middle = mean(logs);
    RatioEstimate estimate{.ratio = std::exp(middle), .interval = {}};
    if (logs.size() < 2) return estimate;

    const auto pairs = static_cast<double>(logs.size());
    const double half = student_t_95(pairs - 1) * standard_deviation(logs) / std::sqrt(pairs);
    const Interval interval{.low = std::exp(middle - half), .high = std::exp(middle + half)};
    if (std::isfinite(interval.high)) estimate.interval = interval;
    return estimate;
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
