#include "fsshare/result/speed_states.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fsshare/stats/summary.hpp"

namespace fsshare {
namespace {

// docs/method.md states these.
constexpr Seconds longest_spell{20};
constexpr double least_change = 1.5;
/// A smaller change is as large as a neighbour's spells, and needs twice the samples.
constexpr double plain_change = 2;
constexpr std::size_t fewest_samples = 7;
constexpr std::size_t fewest_slow_samples = 3;
/// Between the two speeds, but for a few strays. Noise seldom makes work faster.
constexpr double least_gap = 1.2;
constexpr double slow_strays = 0.12;
constexpr double fast_strays = 0.03;
/// Shorter times follow the processor's load more than the storage.
constexpr Seconds shortest_telling{0.01};

using Speeds = std::span<const SpeedSample>;

double log_pace_of(const SpeedSample& sample) {
    return std::log(sample.time.count() / sample.bytes.real());
}

/// The cut that explains most of how each work's pace varies, by least squares. 0 if none does.
std::size_t best_cut(Speeds samples) {
    struct Sums {
        double all = 0, count = 0, before = 0, count_before = 0;

        [[nodiscard]] double explained() const {
            const double count_after = count - count_before;
            if (count_before == 0 || count_after == 0) return 0;
            return count_before * count_after / count *
                   std::pow((all - before) / count_after - before / count_before, 2);
        }
    };
    std::map<std::optional<TrialId>, Sums> works;
    for (const SpeedSample& sample : samples) {
        works[sample.trial].all += log_pace_of(sample);
        works[sample.trial].count += 1;
    }
    std::size_t best = 0;
    double most = 0;
    double explained = 0;
    for (std::size_t cut = 1; cut < samples.size(); ++cut) {
        Sums& work = works[samples[cut - 1].trial];
        explained -= work.explained();
        work.before += log_pace_of(samples[cut - 1]);
        work.count_before += 1;
        explained += work.explained();
        if (explained > most) std::tie(most, best) = std::pair(explained, cut);
    }
    return best;
}

/// One work's paces on the two sides of a cut, each from the cut outwards.
struct Sides {
    std::vector<double> fast;
    std::vector<double> slow;
    double bytes = 0;

    [[nodiscard]] double factor() const { return std::exp(median(slow) - median(fast)); }

    [[nodiscard]] bool has_moved() const {
        const auto past_strays = [](std::vector<double> paces, auto order, double strays) {
            std::ranges::sort(paces, order);
            return paces[static_cast<std::size_t>(static_cast<double>(paces.size()) * strays)];
        };
        const double border = past_strays(fast, std::greater(), slow_strays) + std::log(least_gap);
        // A spell is over when the old speed is back.
        return factor() >= least_change && past_strays(slow, std::less(), fast_strays) > border &&
               slow.back() > border && std::exp(median(slow)) * bytes >= shortest_telling.count();
    }
};

struct Evidence {
    /// The fastest of the works that moved; the gauge only if no trial did.
    std::optional<TrialId> trial;
    double fast_speed = 0;
    double slow_speed = 0;
    /// For how long the works that moved were seen to be slow.
    Seconds watched{};
    bool is_ample = false;
};

/// Nothing unless the samples on one side of the cut are clearly slower than the same work on the other.
std::optional<Evidence> evidence_at(Speeds samples, std::size_t cut, bool slows_down) {
    std::map<std::optional<TrialId>, Sides> works;
    const auto add = [&works](const SpeedSample& sample, bool is_slow) {
        Sides& work = works[sample.trial];
        (is_slow ? work.slow : work.fast).push_back(log_pace_of(sample));
        work.bytes = sample.bytes.real();
    };
    for (std::size_t index = cut; index-- > 0;) add(samples[index], !slows_down);
    for (const SpeedSample& sample : samples.subspan(cut)) add(sample, slows_down);

    Evidence evidence;
    std::size_t fast = 0;
    std::size_t slow = 0;
    std::size_t unmoved = 0;
    Seconds watched{};
    for (const auto& [trial, work] : works) {
        if (work.fast.empty() || work.slow.empty()) continue;
        if (!work.has_moved()) {
            unmoved += work.slow.size();
            continue;
        }
        fast += work.fast.size();
        slow += work.slow.size();
        for (const double pace : work.slow) watched += Seconds(std::exp(pace) * work.bytes);
        if (const double speed = std::exp(-median(work.fast)); !evidence.trial || speed > evidence.fast_speed)
            evidence = {.trial = trial, .fast_speed = speed, .slow_speed = speed / work.factor()};
    }
    if (slow < fewest_slow_samples) return std::nullopt;
    evidence.watched = watched;
    // Among many works, a few seem to move by chance. And one fast sample alone may be luck.
    const double factor = evidence.fast_speed / evidence.slow_speed;
    const bool is_plain = factor >= plain_change && (slow >= unmoved || factor >= 2 * plain_change) &&
                          (fast > 1 || factor >= 2 * plain_change);
    evidence.is_ample = is_plain ? fast + slow >= fewest_samples
                                 : std::min(fast, slow) >= fewest_samples && slow * 3 >= unmoved;
    return is_plain || evidence.is_ample ? std::optional(evidence) : std::nullopt;
}

/// Whether most of the phase's work is as fast after that moment as before it.
bool holds_across(Speeds samples, Phase phase, Seconds moment) {
    std::map<std::optional<TrialId>, Sides> works;
    for (const SpeedSample& sample : samples) {
        if (sample.phase != phase || !std::isfinite(log_pace_of(sample))) continue;
        Sides& work = works[sample.trial];
        (sample.after < moment ? work.fast : work.slow).push_back(log_pace_of(sample));
    }
    std::vector<double> shifts;
    for (const auto& [trial, work] : works) {
        if (!work.fast.empty() && !work.slow.empty()) shifts.push_back(std::abs(std::log(work.factor())));
    }
    return !shifts.empty() && median(shifts) < std::log(least_change);
}

}  // namespace

SpeedStates::SpeedStates(Speeds samples, std::optional<Seconds> time_limit)
    : lasting_(time_limit ? std::min(longest_spell, *time_limit / 2) : longest_spell) {
    for (const Phase phase : {Phase::read, Phase::write}) {
        std::vector<SpeedSample> own;
        std::ranges::copy_if(samples, std::back_inserter(own), [phase](const SpeedSample& sample) {
            return sample.phase == phase && std::isfinite(log_pace_of(sample));
        });
        search(own, true);
    }
    std::ranges::sort(changes_, {}, &SpeedChange::after);
    const auto cut_at = [samples](const SpeedChange& change, std::vector<Cut>& cuts) {
        cuts.push_back({.phase = change.phase, .after = change.after});
        const Phase other = change.phase == Phase::read ? Phase::write : Phase::read;
        if (!holds_across(samples, other, change.after))
            cuts.push_back({.phase = other, .after = change.after});
    };
    for (const SpeedChange& change : changes_) cut_at(change, cuts_);
    for (const Doubt& doubt : doubts_) cut_at(doubt.change, doubted_);
}

void SpeedStates::search(Speeds samples, bool ends_the_run) {
    const std::size_t cut = best_cut(samples);
    if (cut == 0) return;
    for (const bool slows_down : {true, false}) {
        const std::optional<Evidence> evidence = evidence_at(samples, cut, slows_down);
        if (!evidence) continue;
        const SpeedChange change{.phase = samples[cut].phase,
                                 .after = samples[cut].after,
                                 .after_bytes = samples[cut].after_bytes,
                                 .speed_before = slows_down ? evidence->fast_speed : evidence->slow_speed,
                                 .speed_after = slows_down ? evidence->slow_speed : evidence->fast_speed};
        const Speeds slow = slows_down ? samples.subspan(cut) : samples.first(cut);
        // Samples that lie far apart may each have met a spell. Gauges are few, but only a steep fall counts.
        const bool was_watched = evidence->trial
                                     ? evidence->watched >= lasting_ / 4
                                     : evidence->fast_speed >= evidence->slow_speed * 2 * plain_change;
        if (evidence->is_ample && was_watched &&
            slow.back().after + slow.back().time - slow.front().after >= lasting_) {
            changes_.push_back(change);
            search(samples.first(cut), false);
            search(samples.subspan(cut + 1), ends_the_run);
        } else if (slows_down && ends_the_run && evidence->trial) {
            doubts_.push_back({.change = change, .trial = *evidence->trial});
            search(samples.first(cut), false);
        }
        return;
    }
}

std::optional<std::size_t> SpeedStates::state_of(const SpeedSample& sample) const {
    std::size_t state = 0;
    for (const Cut& cut : cuts_) {
        if (cut.phase != sample.phase || cut.after > sample.after) continue;
        if (cut.after == sample.after) return std::nullopt;
        ++state;
    }
    return state;
}

bool SpeedStates::is_of_last_state(const SpeedSample& sample) const {
    return std::ranges::none_of(
        cuts_, [&sample](const Cut& cut) { return cut.phase == sample.phase && cut.after >= sample.after; });
}

bool SpeedStates::is_in_doubt(const SpeedSample& sample) const {
    return std::ranges::any_of(doubted_, [&sample](const Cut& cut) {
        return cut.phase == sample.phase && cut.after <= sample.after;
    });
}

}  // namespace fsshare
