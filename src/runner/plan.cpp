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

    Pairing add(const Cell& cell, const std::string& measure) {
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
        return {.baseline = trial_for(cell.baseline, baseline, baseline_setup, false),
                .variant = trial_for(cell.variant, variant, variant_setup, twin && !variant.action.empty()),
                .same_calls = twin};
    }

    Plan finish(Pairings pairings) {
        std::map<std::size_t, SetupGroup> groups;
        for (std::size_t setup = 0; setup < plan_.setups.size(); ++setup) {
            groups[leader_of(setup)].setups.push_back(setup);
        }
        for (auto& [leader, group] : groups) plan_.groups.push_back(std::move(group));
        plan_.pairings = std::move(pairings);
        return std::move(plan_);
    }

private:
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
            plan_.trials.push_back({.workload = workload, .cost = {}});
            plan_.setups[setup].timed_build = entry->second;
            // Another arm's workload may have keys that were meant for its action alone.
            plan_.setups[setup].workload = workload;
        } else if (is_new) {
            plan_.trials.push_back({.workload = workload, .cost = experiment_.action_cost(workload)});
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
        for (const Cell& cell : table.cells) row.push_back(planner.add(cell, table.measure));
    }
    Plan plan = planner.finish(std::move(pairings));
    if (plan.trials.empty()) refuse_unsupported(plan.pairings);
    return plan;
}

PlanTotals totals_of(const Plan& plan, const Scenario& scenario, std::int64_t executions) {
    const auto rounds = static_cast<std::uint64_t>((scenario.warmup + scenario.rounds) * executions);
    PlanTotals totals;
    const auto add = [&totals](const Cost& cost, std::uint64_t times) {
        totals.written += cost.written * times;
        totals.read += cost.read * times;
        totals.space = std::max(totals.space, cost.space);
        totals.open_files = std::max(totals.open_files, cost.open_files);
    };
    for (const SetupGroup& group : plan.groups) {
        const std::uint64_t builds =
            group.rebuilds_each_round() ? rounds : static_cast<std::uint64_t>(executions);
        for (const std::size_t setup : group.setups) add(plan.setups[setup].cost, builds);
        totals.builds += builds * group.setups.size();
    }
    for (const Trial& trial : plan.trials) add(trial.cost, rounds);
    totals.trials = rounds * plan.trials.size();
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
