#pragma once

#include <set>

#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// A setup's part of a round: its actions, in order.
struct RoundPart {
    std::size_t setup;
    std::vector<TrialId> actions;
};

using RoundParts = std::vector<RoundPart>;

[[nodiscard]] RoundParts parts_of(const Plan& plan, const SetupGroup& group);

/// Only the parts that the `wanted` trials need. A setup that is rebuilt keeps all of its actions or none.
/// Otherwise the remaining ones would follow the build more often than in other rounds, which biases them.
[[nodiscard]] RoundParts parts_of(const Plan& plan, const SetupGroup& group, const std::set<TrialId>& wanted);

/// Rounds count from 0; those of the warm-up are negative. An even round is shuffled, and the next takes
/// it in reverse, so that neither arm of a cell comes first more often.
[[nodiscard]] RoundParts order_of_round(RoundParts parts, std::int64_t round, Seed seed);

}  // namespace fsshare
