#pragma once

#include "fsshare/result/counts.hpp"

namespace fsshare {

/// What is known of the counts of one ladder, and so which to try. All are told by their places among those.
class Climb {
public:
    Climb(std::vector<std::int64_t> counts, const Scenario& scenario, bool is_about_a_rate)
        : counts_(std::move(counts)),
          costs_(counts_.size()),
          scenario_(scenario),
          is_about_a_rate_(is_about_a_rate) {}

    void add(std::size_t place, std::int64_t round, double cost) { costs_.at(place)[round] = cost; }
    void forget() { costs_.assign(counts_.size(), {}); }

    /// One that has not been tried, and may be better than those that have.
    [[nodiscard]] std::optional<std::size_t> next_to_explore() const;
    /// Those that need another round; none once the answer is sure.
    [[nodiscard]] std::vector<std::size_t> to_repeat() const;

private:
    [[nodiscard]] std::vector<std::size_t> to_confirm() const;
    [[nodiscard]] std::optional<std::size_t> tried_below(std::size_t place) const;
    [[nodiscard]] std::optional<std::size_t> tried_above(std::size_t place) const;
    [[nodiscard]] std::optional<std::size_t> next_higher(const CountRanking& ranking) const;
    [[nodiscard]] bool lacks_rounds(std::size_t place, std::int64_t rounds) const;

    std::vector<std::int64_t> counts_;
    std::vector<Costs> costs_;
    const Scenario& scenario_;
    bool is_about_a_rate_;
};

}  // namespace fsshare
