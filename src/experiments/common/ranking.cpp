#include "fsshare/experiments/common/ranking.hpp"

#include <algorithm>
#include <functional>

#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/stats/sturdy.hpp"

namespace fsshare {
namespace {

/// The mean of `estimates`, one for each cell. With several executions, each gives a mean of its own over the
/// cells, and the interval is taken over those.
RatioEstimate mean_over(const Cells& cells, const std::vector<RatioEstimate>& estimates, bool over_baseline) {
    const RatioEstimate cautious = mean_of(estimates);
    const std::size_t executions = cells.front()->rounds.size();
    if (executions < 2 ||
        std::ranges::any_of(
            cells, [executions](const CellReport* cell) { return cell->rounds.size() != executions; }))
        return cautious;
    std::vector<std::vector<double>> by_execution(executions);
    for (const CellReport* cell : cells) {
        const auto baselines = groups_of(cell->baseline.values, cell->rounds);
        const auto variants = groups_of(cell->variant.values, cell->rounds);
        for (std::size_t index = 0; index < executions; ++index) {
            const double value =
                geometric_mean(variants[index]) / (over_baseline ? geometric_mean(baselines[index]) : 1);
            by_execution[index].push_back(cell->compared.better == Better::higher ? 1 / value : value);
        }
    }
    std::vector<double> means;
    means.reserve(executions);
    for (const std::vector<double>& values : by_execution) means.push_back(geometric_mean(values));
    const std::optional<RatioEstimate> exact = typical_value(means);
    return exact ? scaled(*exact, cautious.ratio / exact->ratio) : cautious;
}

Rank means_of(std::size_t entrant, const Cells& cells) {
    std::vector<RatioEstimate> slowdowns;
    std::vector<RatioEstimate> times;
    std::vector<double> rates;
    for (const CellReport* cell : cells) {
        slowdowns.push_back(estimate_of(*cell));
        if (const std::optional<RatioEstimate> time = time_of_variant(*cell)) times.push_back(*time);
        if (rate_of(cell->variant) > 0.0) rates.push_back(rate_of(cell->variant).value_or(0));
    }
    Rank rank{.entrant = entrant, .slowdown = mean_over(cells, slowdowns, true)};
    if (times.size() == cells.size()) rank.time = mean_over(cells, times, false);
    if (rates.size() == cells.size()) rank.bytes_per_second = geometric_mean(rates);
    return rank;
}

/// For estimates in rising order. Each shares the rank of those before it, unless it is surely above one of
/// them.
std::vector<std::size_t> ranks_of(const std::vector<RatioEstimate>& estimates, double threshold) {
    const double confidence = confidence_for(estimates.size() * (estimates.size() - 1) / 2);
    std::vector<std::size_t> ranks;
    std::size_t leader = 0;
    for (std::size_t index = 0; index < estimates.size(); ++index) {
        const auto is_surely_better = [&](const RatioEstimate& earlier) {
            return judge(quotient_of(estimates[index], earlier, confidence), threshold) == Verdict::slower;
        };
        if (std::ranges::any_of(std::span(estimates).subspan(leader, index - leader), is_surely_better))
            leader = index;
        ranks.push_back(leader + 1);
    }
    return ranks;
}

void rank_by_speed(std::vector<Rank>& ranking, double threshold) {
    // Seconds for a byte and seconds in all cannot be compared.
    const bool per_byte =
        std::ranges::any_of(ranking, [](const Rank& rank) { return rank.bytes_per_second.has_value(); });
    std::vector<Rank*> timed;
    for (Rank& rank : ranking) {
        if (rank.time && rank.bytes_per_second.has_value() == per_byte) timed.push_back(&rank);
    }
    const auto time_of = [](const Rank* rank) { return rank->time.value_or(RatioEstimate{}); };
    std::ranges::stable_sort(timed, {}, [&](const Rank* rank) { return time_of(rank).ratio; });
    std::vector<RatioEstimate> times;
    std::ranges::transform(timed, std::back_inserter(times), time_of);
    const std::vector<std::size_t> ranks = ranks_of(times, threshold);
    for (std::size_t index = 0; index < timed.size(); ++index) timed[index]->speed_rank = ranks[index];
}

}  // namespace

std::optional<RatioEstimate> time_of_variant(const CellReport& cell) {
    if (!cell.compared.is_time()) {
        std::vector<double> costs = cell.variant.values;
        for (double& cost : costs)
            cost = cell.compared.better == Better::higher && cost > 0 ? 1 / cost : cost;
        return typical_value(costs, cell.rounds);
    }
    const std::optional<RatioEstimate> time = cell.rounds.size() == 1 && !cell.repeats.empty()
                                                  ? typical_value_by_sets(cell.variant.values, cell.repeats)
                                                  : typical_value(cell.variant.values, cell.rounds);
    const double rate = rate_of(cell.variant).value_or(0);
    return time && rate > 0 ? scaled(*time, 1 / rate / time->ratio) : time;
}

std::vector<Rank> ranking_of(const std::vector<Cells>& entrants, double threshold) {
    std::vector<Rank> ranking;
    ranking.reserve(entrants.size());
    for (const Cells& cells : entrants) ranking.push_back(means_of(ranking.size(), cells));
    std::ranges::stable_sort(ranking, {}, [](const Rank& rank) { return rank.slowdown.ratio; });
    std::vector<RatioEstimate> slowdowns;
    std::ranges::transform(ranking, std::back_inserter(slowdowns), &Rank::slowdown);
    const std::vector<std::size_t> ranks = ranks_of(slowdowns, threshold);
    for (std::size_t index = 0; index < ranks.size(); ++index) ranking[index].rank = ranks[index];
    rank_by_speed(ranking, threshold);
    return ranking;
}

}  // namespace fsshare
