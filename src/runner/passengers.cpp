#include "passengers.hpp"

#include <algorithm>

namespace fsshare {

void add_passengers(Round& round, const Plan& plan, Stock& stock, std::span<const Standing> standings,
                    std::size_t reach, const std::function<bool(std::size_t duel)>& may_join) {
    // Every duel that the trial completes gets that pair, so each must be able to use it.
    const auto suits_all = [&](TrialId trial, const BuiltSet* set, bool in_front) {
        for (std::size_t place = 0; place < round.trials.size(); ++place) {
            const std::optional<std::size_t> met = plan.duel_of(trial, round.trials[place]);
            if (!met) continue;
            const Duel& duel = plan.duels[*met];
            const auto is_fit = [&](const BuiltSet* own) {
                return own == nullptr || !duel.wants_fresh_sets ||
                       (!own->used_by.contains(*met) && (own->was_acted_on || stock.waits_for_a_cache()));
            };
            const int order = (duel.baseline == trial) == in_front ? 1 : -1;
            if ((in_front ? place + 1 : round.trials.size() - place) > reach ||
                !standings[*met].wants_more() || standings[*met].balance() == order || !is_fit(set) ||
                !is_fit(round.sets[place]))
                return false;
        }
        return true;
    };
    const TrialId first = round.trials.front();
    for (const TrialId arm : std::vector(round.trials)) {
        for (const std::size_t duel : plan.trials[arm].duels) {
            if (round.trials.size() == 2 + 2 * reach) return;
            const TrialId trial = plan.duels[duel].partner_of(arm);
            if (std::ranges::count(round.trials, trial) > 0 || !may_join(duel)) continue;
            const bool is_build = plan.trials[trial].is_build;
            BuiltSet* const set =
                is_build ? nullptr : stock.next_for(plan.trials[trial].setup, duel, round.sets);
            if (!is_build &&
                (set == nullptr || (stock.waits_for_a_cache() && std::ranges::count(round.sets, set) > 0)))
                continue;
            for (const bool in_front : {arm == first, arm != first}) {
                if (!suits_all(trial, set, in_front)) continue;
                round.trials.insert(in_front ? round.trials.begin() : round.trials.end(), trial);
                round.sets.insert(in_front ? round.sets.begin() : round.sets.end(), set);
                break;
            }
        }
    }
}

}  // namespace fsshare
