#include "fsshare/runner/schedule.hpp"

#include <algorithm>

namespace fsshare {

std::vector<Turn> order_of_round(const Plan& plan, const Visit& visit, std::int64_t round, Seed seed) {
    const auto number = static_cast<std::uint64_t>(round);
    const Seed pair_seed = seed / (number / 2);
    const bool reversed = number % 2 != 0;

    std::vector<Turn> turns;
    for (const std::size_t setup : visit.setups) {
        std::vector<TrialId> actions = plan.setups[setup].actions;
        shuffle(actions, pair_seed / 0 / setup);
        if (reversed) std::ranges::reverse(actions);
        turns.push_back({.setup = setup, .actions = std::move(actions)});
    }
    shuffle(turns, pair_seed / 1);
    if (reversed) std::ranges::reverse(turns);
    return turns;
}

}  // namespace fsshare
