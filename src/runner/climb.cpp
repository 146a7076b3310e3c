#include "climb.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fsshare {

std::optional<std::size_t> Climb::tried_below(std::size_t place) const {
    while (place-- > 0) {
        if (!costs_[place].empty()) return place;
    }
    return std::nullopt;
}

std::optional<std::size_t> Climb::tried_above(std::size_t place) const {
    while (++place < costs_.size()) {
        if (!costs_[place].empty()) return place;
    }
    return std::nullopt;
}

bool Climb::lacks_rounds(std::size_t place, std::int64_t rounds) const {
    return std::cmp_less(costs_[place].size(), rounds);
}

// It doubles until that has twice brought nothing. Then it looks far ahead once, as a deep queue can gain
// where a short one does not.
std::optional<std::size_t> Climb::next_higher(const CountRanking& ranking) const {
    constexpr std::int64_t far_ahead = 32;
    const std::size_t highest = tried_below(counts_.size()).value_or(0);
    std::int64_t last_gain = counts_.front();
    double least = HUGE_VAL;
    for (std::size_t place = 0; place <= highest; ++place) {
        const std::optional<RatioEstimate>& own = ranking.against_quickest[place];
        if (!own || own->ratio * (1 + scenario_.threshold) >= least) continue;
        least = own->ratio;
        last_gain = counts_[place];
    }
    const std::int64_t reached = counts_[highest];
    if (highest + 1 == counts_.size() || reached >= std::max(last_gain * 8, far_ahead)) return std::nullopt;
    const std::int64_t wanted = reached < last_gain * 4 ? reached * 2 : std::max(last_gain * 8, far_ahead);
    return std::min(static_cast<std::size_t>(std::ranges::lower_bound(counts_, wanted) - counts_.begin()),
                    counts_.size() - 1);
}

std::optional<std::size_t> Climb::next_to_explore() const {
    if (is_about_a_rate_) {
        const std::size_t behind = first_to_fall_behind(costs_, scenario_.stall);
        const std::optional<std::size_t> keeps_up = tried_below(behind);
        const std::size_t from = keeps_up ? *keeps_up + 1 : 0;
        return from < behind ? std::optional((from + behind - 1) / 2) : std::nullopt;
    }
    const std::optional<CountRanking> ranking = rank_counts(costs_, scenario_.threshold);
    if (!ranking) return 0;
    if (const std::optional<std::size_t> higher = next_higher(*ranking)) return higher;
    for (const std::optional<std::size_t> other : {tried_below(ranking->best), tried_above(ranking->best)}) {
        if (other && std::max(*other, ranking->best) - std::min(*other, ranking->best) > 1)
            return (*other + ranking->best) / 2;
    }
    return std::nullopt;
}

// Falling behind once is enough, but keeping up is confirmed. If that has failed, the truth may be far lower.
std::vector<std::size_t> Climb::to_confirm() const {
    const std::size_t behind = first_to_fall_behind(costs_, scenario_.stall);
    std::vector<std::size_t> unconfirmed;
    for (auto place = tried_below(behind); place && lacks_rounds(*place, scenario_.rounds);
         place = tried_below(*place))
        unconfirmed.push_back(*place);
    if (unconfirmed.empty()) return {};
    const bool has_failed = behind < costs_.size() && costs_[behind].size() > 1;
    return {unconfirmed[has_failed ? (unconfirmed.size() - 1) / 2 : 0]};
}

std::vector<std::size_t> Climb::to_repeat() const {
    if (is_about_a_rate_) return to_confirm();
    std::vector<std::size_t> places;
    const std::optional<CountRanking> ranking = rank_counts(costs_, scenario_.threshold);
    constexpr std::int64_t most_rounds_for_a_doubt = 12;
    for (std::size_t place = 0; ranking && place < counts_.size(); ++place) {
        const std::optional<RatioEstimate>& own = ranking->against_quickest[place];
        if (!own) continue;
        const bool is_near = own->ratio < within_reach || place == tried_below(ranking->best) ||
                             place == tried_above(ranking->best);
        const bool is_in_doubt =
            place <= ranking->best && is_near && ranking->verdict_on(place) == Verdict::inconclusive;
        // Two rounds give every point of the curve a range.
        std::int64_t rounds = is_near ? scenario_.rounds : std::min<std::int64_t>(scenario_.rounds, 2);
        if (is_in_doubt) rounds = std::max(rounds, most_rounds_for_a_doubt);
        if (lacks_rounds(place, rounds)) places.push_back(place);
    }
    // All are judged against that one, in the same rounds.
    if (ranking && !places.empty() && std::ranges::count(places, ranking->quickest) == 0)
        places.push_back(ranking->quickest);
    return places;
}

}  // namespace fsshare
