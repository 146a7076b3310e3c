#include "passengers.hpp"

#include <algorithm>

namespace fsshare {
namespace {

struct Boarding {
    Round& round;
    const Plan& plan;
    Stock& stock;
    std::span<const Standing> standings;
    std::size_t reach;

    [[nodiscard]] bool is_fit(const BuiltSet* set, std::size_t duel) const {
        return set == nullptr || !plan.duels[duel].wants_fresh_sets ||
               (!set->used_by.contains(duel) && (set->was_acted_on || stock.waits_for_a_cache()));
    }

    /// Every duel that the trial completes gets that pair, so each must be able to use it.
    [[nodiscard]] bool suits_all(TrialId trial, const BuiltSet* set, bool in_front) const {
        for (std::size_t place = 0; place < round.trials.size(); ++place) {
            const std::optional<std::size_t> met = plan.duel_of(trial, round.trials[place]);
            if (!met) continue;
            const int order = (plan.duels[*met].baseline == trial) == in_front ? 1 : -1;
            if ((in_front ? place + 1 : round.trials.size() - place) > reach ||
                !standings[*met].wants_more() || standings[*met].balance() == order || !is_fit(set, *met) ||
                !is_fit(round.sets[place], *met))
                return false;
        }
        return true;
    }

    void board(TrialId trial, std::size_t duel, bool prefers_front) {
        BuiltSet* set = nullptr;
        if (!plan.trials[trial].is_build) {
            set = stock.next_for(plan.trials[trial].setup, duel, round.sets);
            if (set == nullptr || (stock.waits_for_a_cache() && std::ranges::count(round.sets, set) > 0))
                return;
        }
        for (const bool in_front : {prefers_front, !prefers_front}) {
            if (!suits_all(trial, set, in_front)) continue;
            round.trials.insert(in_front ? round.trials.begin() : round.trials.end(), trial);
            round.sets.insert(in_front ? round.sets.begin() : round.sets.end(), set);
            return;
        }
    }
};

}  // namespace

void add_passengers(Round& round, const Plan& plan, Stock& stock, std::span<const Standing> standings,
                    std::size_t reach, const std::function<bool(std::size_t duel)>& may_join) {
    Boarding boarding{.round = round, .plan = plan, .stock = stock, .standings = standings, .reach = reach};
    const TrialId first = round.trials.front();
    for (const TrialId arm : std::vector(round.trials)) {
        for (const std::size_t duel : plan.trials[arm].duels) {
            if (round.trials.size() == 2 + 2 * reach) return;
            const TrialId trial = plan.duels[duel].partner_of(arm);
            if (std::ranges::count(round.trials, trial) == 0 && may_join(duel))
                boarding.board(trial, duel, arm == first);
        }
    }
}

}  // namespace fsshare
