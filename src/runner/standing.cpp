#include "standing.hpp"

#include <algorithm>

#include "fsshare/stats/sturdy.hpp"

namespace fsshare {
namespace {

bool was_paused(const TrialRecord& trial) {
    return std::ranges::any_of(trial.measurements, [](const Measurement& own) {
        return own.readings.known<bool>(reading::paused) == true;
    });
}

constexpr double thrift_when_sure = 8;

/// Only a verdict of "same" is hurried or left to rest. A difference that is not sure yet may be a false
/// alarm.
double thrift_for(const RatioEstimate& estimate, double threshold, double precision) {
    constexpr double when_in_sight = 4;
    constexpr double when_nearly_the_same = 0.4;
    if (is_surely_decided(estimate, threshold)) return thrift_when_sure;
    if (judge(estimate, threshold) == Verdict::same || is_surely_precise(estimate, precision))
        return when_in_sight;
    const bool looks_the_same = std::max(estimate.ratio, 1 / estimate.ratio) < 1 + threshold;
    const std::optional<std::size_t> lacking = samples_to_settle(estimate, threshold);
    return looks_the_same && lacking && *lacking <= estimate.samples * 2 ? when_nearly_the_same : 1;
}

}  // namespace

void Standing::add(const TrialRecord& baseline, const TrialRecord& variant, bool baseline_first) {
    balance_ += baseline_first ? 1 : -1;
    // The report leaves out a pair that was paused, so another takes its place.
    if ((was_paused(baseline) || was_paused(variant)) && ++paused_ <= scenario_.rounds) return;
    Pair& pair = pairs_.emplace_back();
    pair.is_repeat = baseline.is_repeat;
    repeats_ += pair.is_repeat ? 1 : 0;
    for (const auto& measure : duel_.measures) {
        const auto value_of = [&](const TrialRecord& arm) {
            const auto found = std::ranges::find(arm.measurements, measure.first, &Measurement::measure);
            if (found == arm.measurements.end()) return 0.0;
            cached_ = cached_ || came_from_disk_cache(*found);
            return found->value_of(measure.second);
        };
        pair.values.emplace_back(value_of(baseline), value_of(variant));
    }
    for (const TrialRecord* arm : {&baseline, &variant}) {
        if (const SpeedSample* own = arm->own_speed()) pair.speeds.push_back(*own);
    }
    ++measured_;
    if (pairs_.size() >= next_judged_) judge();
}

void Standing::keep_last_state(const SpeedStates& states) {
    const auto is_outdated = [&states](const Pair& pair) {
        return !std::ranges::all_of(pair.speeds,
                                    [&](const SpeedSample& own) { return states.is_of_last_state(own); });
    };
    if (std::erase_if(pairs_, is_outdated) == 0) return;
    repeats_ = std::ranges::count_if(pairs_, &Pair::is_repeat);
    judge();
}

bool Standing::wants_more() const {
    // A storage that keeps changing must not keep a run going for ever.
    constexpr std::int64_t most_fresh_starts = 4;
    if (!scenario_.precision)
        return pairs() < scenario_.rounds && measured_ < scenario_.rounds * most_fresh_starts;
    return pairs() < scenario_.rounds || (!precise_ && !cached_ && pairs() < max_rounds);
}

bool Standing::is_open() const {
    return thrift_ < thrift_when_sure || pairs() < scenario_.rounds;
}

void Standing::judge() {
    // Judging after every one of very many pairs would take quadratic time.
    next_judged_ = pairs_.size() + 1 + pairs_.size() / 32;
    if (!scenario_.precision) return;
    thrift_ = thrift_when_sure;
    precise_ = pairs_.size() > 1;
    for (std::size_t measure = 0; measure < duel_.measures.size(); ++measure) {
        std::vector<double> baseline;
        std::vector<double> variant;
        std::vector<bool> repeats;
        for (const Pair& pair : pairs_) {
            repeats.push_back(pair.is_repeat);
            baseline.push_back(pair.values[measure].first);
            variant.push_back(pair.values[measure].second);
        }
        const std::optional<RatioEstimate> estimate = sturdy_ratio(baseline, variant, {}, repeats).estimate;
        if (!estimate) continue;
        if (!duel_.same_calls)
            thrift_ = std::min(thrift_, thrift_for(*estimate, scenario_.threshold, *scenario_.precision));
        // A figure near the threshold is given up only at twice the precision.
        const bool is_unclear =
            !duel_.same_calls && fsshare::judge(*estimate, scenario_.threshold) == Verdict::inconclusive;
        precise_ = precise_ && is_surely_precise(*estimate, *scenario_.precision / (is_unclear ? 2 : 1));
    }
}

}  // namespace fsshare
