#include "fsshare/runner/schedule.hpp"

#include <algorithm>

namespace fsshare {

Turns turns_of(const Plan& plan, const Visit& visit) {
    Turns turns;
    for (const std::size_t setup : visit.setups) {
        turns.push_back({.setup = setup, .actions = plan.setups[setup].actions});
    }
    return turns;
}

Turns turns_of(const Plan& plan, const Visit& visit, const std::set<TrialId>& wanted) {
    Turns turns;
    for (const std::size_t index : visit.setups) {
        const Setup& setup = plan.setups[index];
        std::vector<TrialId> actions = setup.actions;
        std::erase_if(actions, [&wanted](TrialId trial) { return !wanted.contains(trial); });
        if (!actions.empty() && visit.rebuilds_each_round()) actions = setup.actions;
        if (!actions.empty() || (setup.timed_build && wanted.contains(*setup.timed_build))) {
            turns.push_back({.setup = index, .actions = std::move(actions)});
        }
    }
    return turns;
}

Turns order_of_round(Turns turns, std::int64_t round, Seed seed) {
    const auto number = static_cast<std::uint64_t>(round);
    const Seed pair_seed = seed / (number / 2);
    const bool reversed = number % 2 != 0;
    for (Turn& turn : turns) {
        shuffle(turn.actions, pair_seed / 0 / turn.setup);
        if (reversed) std::ranges::reverse(turn.actions);
    }
    shuffle(turns, pair_seed / 1);
    if (reversed) std::ranges::reverse(turns);
    return turns;
}

}  // namespace fsshare
