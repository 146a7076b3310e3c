#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "fsshare/result/measurement.hpp"
#include "fsshare/scenario/scenario.hpp"
#include "fsshare/stats/ratio.hpp"

// How counts of streams are judged. A search and its report share this, so that they cannot disagree.

namespace fsshare {

/// The cells of one table that differ only in their count, which rises.
struct Ladder {
    std::size_t table = 0;
    /// What sets it apart from the table's other ladders.
    Fields parameters;
    std::vector<std::size_t> cells = {};
};

[[nodiscard]] std::vector<Ladder> ladders_of(const Scenario& scenario);
/// Of streams, or of clients.
[[nodiscard]] std::int64_t count_in(const Fields& parameters);
/// If so, the question is how many keep up, and not how many are quickest.
[[nodiscard]] bool is_about_a_rate(const Table& table);
/// File systems commit and clean up this often, and may stall writers only from then on.
constexpr Seconds commit_interval{30};
/// What the paced writers of an arm with a rate write in a second, its company included. Nothing if it has no
/// writers at all.
[[nodiscard]] std::optional<Bytes> written_each_second(const Workload& workload);

/// Less is better. A time counts for a byte, as more streams may do more. With a rate it is the longest
/// stall. Nothing if the figure is missing.
[[nodiscard]] std::optional<double> cost_of(const Measurement& trial, const Compared& compared);

/// What one count has cost, by round.
using Costs = std::map<std::int64_t, double>;

/// A count that costs less than so much more than the quickest may only have been unlucky.
constexpr double within_reach = 1.25;

/// One that costs so much more is not advised, however wide the range.
constexpr double most_for_an_equal = 1.15;

struct CountRanking {
    /// Places among the counts: the quickest, and the lowest that cannot be told from it.
    std::size_t quickest = 0;
    std::size_t best = 0;
    /// By place, over the rounds that both have; nothing for a count that was not tried.
    std::vector<std::optional<RatioEstimate>> against_quickest;
    double threshold = 0;

    [[nodiscard]] bool is_alike(std::size_t place) const;
    [[nodiscard]] Verdict verdict_on(std::size_t place) const;
};

/// Nothing if none was tried.
[[nodiscard]] std::optional<CountRanking> rank_counts(std::span<const Costs> counts, double threshold);

/// Of counts whose costs are stalls: the place of the first that was too far behind in any round, or else
/// their number.
[[nodiscard]] std::size_t first_to_fall_behind(std::span<const Costs> counts, Seconds stall);

}  // namespace fsshare
