#include "fsshare/runner/plan.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

class Planner {
public:
    explicit Planner(const Experiment& experiment) : experiment_(experiment) {}

    Pairing add(const Cell& cell, const Table& table) {
        const std::string& measure = table.measure;
        for (const Workload* arm : {&cell.baseline, &cell.variant}) {
            if (auto obstacle = experiment_.obstacle(*arm, measure)) return {.obstacle = std::move(obstacle)};
        }
        const Work baseline = experiment_.work_of(cell.baseline, measure);
        const Work variant = experiment_.work_of(cell.variant, measure);
        // A cell's arms are always two trials, so an arm that equals the other gets a twin.
        const bool twin = baseline == variant;
        const std::size_t baseline_setup = setup_for(cell.baseline, baseline, false);
        const std::size_t variant_setup = setup_for(cell.variant, variant, twin && variant.action.empty());
        leaders_[leader_of(variant_setup)] = leader_of(baseline_setup);
        const Pairing pairing{
            .baseline = trial_for(cell.baseline, baseline, baseline_setup, false),
            .variant = trial_for(cell.variant, variant, variant_setup, twin && !variant.action.empty()),
            .same_calls = twin};
        add_duel(pairing, {measure, table.compared},
                 baseline_setup != variant_setup || baseline.shares_rounds);
        return pairing;
    }

    Plan finish(Pairings pairings) {
        std::map<std::size_t, std::size_t> groups;
        for (std::size_t setup = 0; setup < plan_.setups.size(); ++setup) {
            const std::size_t group = groups.try_emplace(leader_of(setup), groups.size()).first->second;
            plan_.groups.resize(groups.size());
            plan_.groups[group].setups.push_back(setup);
            plan_.setups[setup].group = group;
        }
        for (std::size_t index = 0; index < plan_.duels.size(); ++index) {
            Duel& duel = plan_.duels[index];
            SetupGroup& group = plan_.groups[plan_.setups[plan_.trials[duel.baseline].setup].group];
            group.duels.push_back(index);
            duel.wants_fresh_sets = duel.wants_fresh_sets && group.rebuilds_each_round();
        }
        plan_.pairings = std::move(pairings);
        return std::move(plan_);
    }

private:
    void add_duel(const Pairing& pairing, const std::pair<std::string, Compared>& measure,
                  bool wants_fresh_sets) {
        const std::size_t index =
            plan_.duel_of(pairing.baseline, pairing.variant).value_or(plan_.duels.size());
        if (index == plan_.duels.size()) {
            plan_.duels.push_back({.baseline = pairing.baseline,
                                   .variant = pairing.variant,
                                   .same_calls = pairing.same_calls,
                                   .wants_fresh_sets = wants_fresh_sets});
            for (const TrialId trial : {pairing.baseline, pairing.variant})
                plan_.trials[trial].duels.push_back(index);
        }
        auto& measures = plan_.duels[index].measures;
        if (std::ranges::count(measures, measure) == 0) measures.push_back(measure);
    }

    std::size_t setup_for(const Workload& workload, const Work& work, bool twin) {
        const auto [entry, is_new] = setups_.try_emplace({work.setup, twin}, plan_.setups.size());
        if (is_new) {
            plan_.setups.push_back({.workload = workload,
                                    .cost = experiment_.setup_cost(workload),
                                    .timed_build = {},
                                    .actions = {}});
            if (work.shares_rounds && !sharing_rounds_) sharing_rounds_ = entry->second;
            leaders_.push_back(work.shares_rounds ? sharing_rounds_.value_or(0) : entry->second);
        }
        return entry->second;
    }

    TrialId trial_for(const Workload& workload, const Work& work, std::size_t setup, bool twin) {
        const auto [entry, is_new] = trials_.try_emplace({setup, work.action, twin}, plan_.trials.size());
        if (is_new && work.action.empty()) {
            plan_.trials.push_back({.workload = workload, .cost = {}, .setup = setup, .is_build = true});
            plan_.setups[setup].timed_build = entry->second;
            // Another arm's workload may have keys that were meant for its action alone.
            plan_.setups[setup].workload = workload;
        } else if (is_new) {
            plan_.trials.push_back(
                {.workload = workload, .cost = experiment_.action_cost(workload), .setup = setup});
            if (plan_.trials.back().cost.cold == Cold::set) plan_.setups[setup].is_read_cold = true;
            plan_.setups[setup].actions.push_back(entry->second);
        }
        return entry->second;
    }

    /// Union-find: setups with the same leader are in one group.
    std::size_t leader_of(std::size_t setup) {
        while (leaders_[setup] != setup) setup = leaders_[setup] = leaders_[leaders_[setup]];
        return setup;
    }

    const Experiment& experiment_;
    Plan plan_;
    std::map<std::pair<std::string, bool>, std::size_t> setups_;
    std::map<std::tuple<std::size_t, std::string, bool>, TrialId> trials_;
    std::vector<std::size_t> leaders_;
    /// The first of the setups that share their rounds.
    std::optional<std::size_t> sharing_rounds_;
};

[[noreturn]] void refuse_unsupported(const Pairings& pairings) {
    constexpr std::size_t most_reasons = 5;
    std::vector<std::string> reasons;
    for (const auto& table : pairings) {
        for (const Pairing& pairing : table) {
            const std::string reason = pairing.obstacle.value_or("");
            if (reasons.size() < most_reasons && std::ranges::count(reasons, reason) == 0) {
                reasons.push_back(reason);
            }
        }
    }
    throw InputError("no cell can run here: " + join(reasons, "; "));
}

}  // namespace

Plan make_plan(const Scenario& scenario, const Experiment& experiment) {
    Planner planner(experiment);
    Pairings pairings;
    for (const Table& table : scenario.tables) {
        auto& row = pairings.emplace_back();
        for (const Cell& cell : table.cells) row.push_back(planner.add(cell, table));
    }
    Plan plan = planner.finish(std::move(pairings));
    if (plan.trials.empty()) refuse_unsupported(plan.pairings);
    return plan;
}

std::optional<std::size_t> Plan::duel_of(TrialId one, TrialId other) const {
    if (trials[one].duels.size() > trials[other].duels.size()) std::swap(one, other);
    const auto found = std::ranges::find(trials[one].duels, other,
                                         [&](std::size_t duel) { return duels[duel].partner_of(one); });
    return found != trials[one].duels.end() ? std::optional(*found) : std::nullopt;
}

std::uint64_t runs_in_a_round(const Trial& trial, const Scenario& scenario) {
    const std::size_t served = 2 * reach_of(scenario);
    return (trial.duels.size() + served - 1) / served;
}

double pushes_for(const Plan& plan, const Scenario& scenario, double rounds) {
    // A search makes do with the trials that it can get, and one push serves several.
    if (scenario.course != Course::rounds) return rounds * static_cast<double>(scenario.executions);
    double pushes = 0;
    for (const SetupGroup& group : plan.groups) {
        // One push serves a whole queue of sets, but fresh sets join it in every round.
        if (std::ranges::any_of(group.setups,
                                [&plan](std::size_t setup) { return plan.setups[setup].is_read_cold; }))
            pushes += 1 + (group.rebuilds_each_round() ? rounds : rounds / 4);
    }
    for (const Trial& trial : plan.trials) {
        const Cost& cost = trial.is_build ? plan.setups[trial.setup].cost : trial.cost;
        pushes += static_cast<double>(cost.pushes * runs_in_a_round(trial, scenario)) * rounds;
    }
    return pushes * static_cast<double>(scenario.executions);
}

PlanTotals totals_of(const Plan& plan, const Scenario& scenario) {
    const auto executions = static_cast<std::uint64_t>(scenario.executions);
    const auto times_for = [&](std::uint64_t in_a_round) {
        return (static_cast<std::uint64_t>(scenario.warmup) +
                static_cast<std::uint64_t>(scenario.rounds) * in_a_round) *
               executions;
    };
    PlanTotals totals;
    const auto add = [&totals](const Cost& cost, std::uint64_t times) {
        totals.written += cost.written * times;
        totals.read += cost.read * times;
        totals.space = std::max(totals.space, cost.space);
        totals.open_files = std::max(totals.open_files, cost.open_files);
    };
    for (const Setup& setup : plan.setups) {
        const std::uint64_t in_a_round =
            setup.timed_build ? runs_in_a_round(plan.trials[*setup.timed_build], scenario) : 1;
        const std::uint64_t builds =
            plan.groups[setup.group].rebuilds_each_round() ? times_for(in_a_round) : executions;
        add(setup.cost, builds);
        totals.builds += builds;
    }
    for (const Trial& trial : plan.trials) {
        add(trial.cost, times_for(runs_in_a_round(trial, scenario)));
        totals.trials += times_for(runs_in_a_round(trial, scenario));
    }
    // A guide decides as it goes, so only the limit is known.
    if (scenario.course != Course::rounds) {
        totals.written = totals.space > Bytes{0} ? scenario.write_limit.value_or(totals.space) : Bytes{0};
        totals.read = {};
    }
    return totals;
}

void check_room(const Plan& plan, const Experiment& experiment) {
    std::vector<std::pair<Bytes, const Workload*>> needs;
    needs.reserve(plan.setups.size() + plan.trials.size());
    for (const Setup& setup : plan.setups) needs.emplace_back(setup.cost.space, &setup.workload);
    for (const Trial& trial : plan.trials) needs.emplace_back(trial.cost.space, &trial.workload);
    std::ranges::stable_sort(needs, std::greater(), [](const auto& need) { return need.first; });
    for (const auto& [space, workload] : needs) experiment.check_room(*workload);
}

}  // namespace fsshare
