#include "fsshare/runner/schedule.hpp"

#include <algorithm>

namespace fsshare {

RoundParts parts_of(const Plan& plan, const SetupGroup& group) {
    RoundParts parts;
    for (const std::size_t setup : group.setups) {
        parts.push_back({.setup = setup, .actions = plan.setups[setup].actions});
    }
    return parts;
}

RoundParts parts_of(const Plan& plan, const SetupGroup& group, const std::set<TrialId>& wanted) {
    RoundParts parts;
    for (const std::size_t index : group.setups) {
        const Setup& setup = plan.setups[index];
        std::vector<TrialId> actions = setup.actions;
        std::erase_if(actions, [&wanted](TrialId trial) { return !wanted.contains(trial); });
        if (!actions.empty() && group.rebuilds_each_round()) actions = setup.actions;
        if (!actions.empty() || (setup.timed_build && wanted.contains(*setup.timed_build))) {
            parts.push_back({.setup = index, .actions = std::move(actions)});
        }
    }
    return parts;
}

RoundParts order_of_round(RoundParts parts, std::int64_t round, Seed seed) {
    const auto number = static_cast<std::uint64_t>(round);
    const Seed pair_seed = seed / (number / 2);
    const bool reversed = number % 2 != 0;
    for (RoundPart& part : parts) {
        shuffle(part.actions, pair_seed / 0 / part.setup);
        if (reversed) std::ranges::reverse(part.actions);
    }
    shuffle(parts, pair_seed / 1);
    if (reversed) std::ranges::reverse(parts);
    return parts;
}

}  // namespace fsshare
