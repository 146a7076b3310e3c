#pragma once

#include <set>

#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// A setup's part of a round: its actions, in order.
struct Turn {
    std::size_t setup;
    std::vector<TrialId> actions;
};

using Turns = std::vector<Turn>;

[[nodiscard]] Turns turns_of(const Plan& plan, const Visit& visit);

/// Only what `wanted` takes. A setup that is built anew keeps all its actions if it keeps any, or those
/// left would come straight after the building more often than in other rounds.
[[nodiscard]] Turns turns_of(const Plan& plan, const Visit& visit, const std::set<TrialId>& wanted);

/// Rounds count from 0; those of the warm-up are negative. An even round is shuffled, and the next takes
/// it in reverse, so that neither arm of a cell comes first more often.
[[nodiscard]] Turns order_of_round(Turns turns, std::int64_t round, Seed seed);

}  // namespace fsshare
