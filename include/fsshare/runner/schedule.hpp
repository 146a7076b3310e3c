#pragma once

#include <cstdint>
#include <vector>

#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// A setup's part of a round: its actions, in order.
struct Turn {
    std::size_t setup;
    std::vector<TrialId> actions;
};

/// Rounds count from 0; those of the warm-up are negative. An even round is shuffled, and the next takes
/// it in reverse, so that neither arm of a cell comes first more often.
[[nodiscard]] std::vector<Turn> order_of_round(const Plan& plan, const Visit& visit, std::int64_t round,
                                               Seed seed);

}  // namespace fsshare
