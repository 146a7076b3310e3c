#include "fsshare/runner/scheduler.hpp"

#include <algorithm>
#include <numeric>

#include "bench.hpp"
#include "fsshare/base/error.hpp"
#include "guide.hpp"
#include "passengers.hpp"
#include "speed_watch.hpp"
#include "standing.hpp"

namespace fsshare {
namespace {

/// An interval is worth passing the limits by this share.
constexpr double grace_for_an_interval = 0.05;
constexpr std::int64_t pairs_for_an_interval = 3;
/// Where sets drive each other out, a group goes on for so many times as long as it took to return to it.
constexpr double length_of_a_stay = 4;

}  // namespace

class Scheduler::State {
public:
    State(const Plan& plan, const Scenario& scenario, Experiment& experiment, ExecutionTerms terms,
          Surroundings surroundings)
        : plan_(plan),
          scenario_(scenario),
          experiment_(experiment),
          terms_(std::move(terms)),
          surroundings_(std::move(surroundings)),
          bench_(plan, experiment, terms_, surroundings_, [this] { announce({}); }),
          watch_(bench_, surroundings_, scenario.time_limit),
          warmups_(plan.trials.size()),
          group_order_(plan.groups.size()) {
        for (const Duel& duel : plan.duels) standings_.emplace_back(duel, scenario);
        // Behind a cache, every read is of a set that was pushed out of it, so an earlier one warms nothing.
        for (TrialId trial = 0; trial < plan.trials.size(); ++trial) {
            if (plan.trials[trial].cost.cold == Cold::set && bench_.stock.waits_for_a_cache())
                warmups_[trial] = scenario.warmup;
        }
        std::iota(group_order_.begin(), group_order_.end(), std::size_t{0});
        shuffle(group_order_, Seed(terms_.seed) / 0);
        bench_.on_crowding = [this](std::size_t setup) { note_return_to(setup); };
        if (scenario.course == Course::best_count) guide_ = make_count_search(plan, scenario);
        if (scenario.course == Course::timeline) guide_ = make_timeline_guide(plan);
    }

    bool step() {
        if (guide_) return follow_guide();
        if (watch_.is_due()) look_for_speed_changes();
        std::optional<std::size_t> chosen = least_settled();
        if (!chosen) {
            look_for_speed_changes();
            chosen = least_settled();
        }
        if (!chosen) return watch_a_doubt();
        enter_group_of(*chosen);
        watch_.gauge_if_due();

        const Spent before = bench_.budget.spent();
        const std::size_t duel = writer_for(*chosen).value_or(*chosen);
        try {
            if (!warm_up(duel)) run_pair(duel);
        } catch (const SystemError& error) {
            // A quota does not show in the free space.
            if (!is_out_of_space(error.number()) || !bench_.stock.hold_only_one()) throw;
            bench_.last_fixture = nullptr;
        }
        standings_[*chosen].spent += bench_.budget.share_since(before);
        return true;
    }

    [[nodiscard]] const Bench& bench() const { return bench_; }

private:
    [[nodiscard]] std::size_t setup_of(TrialId trial) const { return plan_.trials[trial].setup; }
    [[nodiscard]] std::size_t group_of(std::size_t duel) const {
        return plan_.setups[setup_of(plan_.duels[duel].baseline)].group;
    }

    bool follow_guide() {
        if (watch_.is_due()) {
            const std::size_t changes = watch_.search().changes().size();
            if (changes > speed_changes_) guide_->start_over();
            speed_changes_ = std::max(speed_changes_, changes);
        }
        const Budget& budget = bench_.budget;
        const auto expense_of = [&](TrialId trial) {
            return plan_.trials[trial].is_build ? budget.of_build(setup_of(trial)) : budget.of_action(trial);
        };
        const std::optional<Turn> turn = guide_->next(
            {.now = surroundings_.clock(),
             .end = terms_.time_limit.value_or(Seconds::max() / 2),
             .expense_of = expense_of,
             .allows = [&budget](Expense expense) { return budget.allows(expense, budget.spent()); }});
        if (!turn) return false;
        Round round{
            .trials = {turn->trial}, .sets = {nullptr}, .duel = plan_.trials[turn->trial].duels.front()};
        bench_.provide(round);
        experiment_.least_time = turn->least_time;
        guide_->learn(bench_.run(round, turn->round).front());
        return true;
    }

    [[nodiscard]] bool lacks_warmup(TrialId trial) const { return warmups_[trial] < scenario_.warmup; }

    [[nodiscard]] bool is_warm(std::size_t duel) const {
        return !lacks_warmup(plan_.duels[duel].baseline) && !lacks_warmup(plan_.duels[duel].variant);
    }

    /// Whether the limits leave room for that, and for the first rounds of all cells.
    [[nodiscard]] bool can_spare(Expense expense) const {
        for (std::size_t duel = 0; duel < standings_.size() && bench_.budget.has_limit(); ++duel) {
            const std::int64_t lacking =
                std::min(scenario_.rounds, pairs_for_an_interval) - standings_[duel].pairs();
            if (lacking > 0) expense = expense + bench_.expense_of(duel, static_cast<double>(lacking));
        }
        return bench_.budget.allows(expense, bench_.budget.spent());
    }

    /// No limit drops a cell, so its first pair always runs.
    [[nodiscard]] bool may_run(std::size_t duel, Expense beside, const Spent& now) const {
        const Standing& standing = standings_[duel];
        if (!standing.wants_more()) return false;
        beside.seconds += experiment_.cold_start->longest_push().count();
        return !standing.was_measured() || !bench_.budget.has_limit() ||
               bench_.budget.allows(bench_.expense_of(duel) + beside, now,
                                    standing.pairs() < pairs_for_an_interval ? grace_for_an_interval : 0);
    }

    /// All cells get their first rounds in turn. With `precision`, they then share the limits, and an open
    /// verdict gets most. Among equals, sets are used up before they are replaced.
    [[nodiscard]] std::optional<std::size_t> least_settled() const {
        const Spent now = bench_.budget.spent();
        const bool stays =
            bench_.budget.has_limit() ? now.time < stay_until_ && can_spare({}) : !bench_.stock.holds_all();
        std::optional<std::size_t> best;
        std::tuple<bool, bool, double, int, bool, bool, std::size_t, bool> least;
        for (std::size_t index = 0; index < standings_.size(); ++index) {
            const Standing& standing = standings_[index];
            const Duel& duel = plan_.duels[index];
            if (!standing.wants_more()) continue;
            const bool shares =
                scenario_.precision && standing.pairs() >= std::min(scenario_.rounds, first_rounds);
            const double had = shares ? standing.weighted_spending() : static_cast<double>(standing.pairs());
            const bool leaves = stays && group_of(index) != group_;
            const std::tuple rank(leaves, shares, had, bench_.builds_for(index),
                                  !plan_.trials[duel.baseline].is_build, !duel.wants_fresh_sets,
                                  group_order_[group_of(index)], is_warm(index));
            if ((best && rank >= least) || !may_run(index, {}, now)) continue;
            best = index;
            least = rank;
        }
        return best;
    }

    void enter_group_of(std::size_t duel) {
        const std::optional<std::size_t> left = std::exchange(group_, group_of(duel));
        if (!left || left == group_) return;
        const SetupGroup& group = plan_.groups[*left];
        if (std::ranges::any_of(group.duels,
                                [this](std::size_t own) { return standings_[own].wants_more(); }))
            return;
        for (const std::size_t setup : group.setups) bench_.stock.drop_all(setup);
    }

    /// A set that serves all rounds is warmed up again after it was built anew.
    void note_return_to(std::size_t setup) {
        if (plan_.groups[plan_.setups[setup].group].setups.size() > 1) return;
        double seconds = bench_.budget.of_build(setup).seconds;
        for (const TrialId trial : plan_.setups[setup].actions) {
            warmups_[trial] = std::clamp<std::int64_t>(scenario_.warmup - 1, 0, warmups_[trial]);
            if (scenario_.warmup > 0) seconds += bench_.budget.of_action(trial).seconds;
        }
        stay_until_ = surroundings_.clock() + Seconds(seconds * length_of_a_stay);
    }

    /// Sets that must be written anyway give a pair to the cell that times their writing.
    [[nodiscard]] std::optional<std::size_t> writer_for(std::size_t index) const {
        const std::size_t one = setup_of(plan_.duels[index].baseline);
        const std::size_t other = setup_of(plan_.duels[index].variant);
        const std::optional<TrialId> write = plan_.setups[one].timed_build;
        if (!write || one == other || !bench_.stock.holds_both(one, other) || !bench_.lacks(one, index) ||
            !bench_.lacks(other, index) || plan_.trials[plan_.duels[index].baseline].is_build)
            return std::nullopt;
        for (const std::size_t duel : plan_.trials[*write].duels) {
            if (setup_of(plan_.duels[duel].partner_of(*write)) == other &&
                (scenario_.precision || standings_[duel].wants_more()))
                return duel;
        }
        return std::nullopt;
    }

    void run_unrecorded(TrialId trial, std::size_t duel, BuiltSet* set = nullptr) {
        Round round{.trials = {trial}, .sets = {set}, .duel = duel};
        if (set == nullptr) bench_.provide(round);
        bench_.run(round, std::min<std::int64_t>(warmups_[trial] - scenario_.warmup, -1));
        ++warmups_[trial];
    }

    /// Runs one trial of the warm-up, if the duel lacks one and the limits can spare it.
    bool warm_up(std::size_t index) {
        if (is_warm(index)) return false;
        const Duel& duel = plan_.duels[index];
        if (!can_spare(bench_.expense_of(index) * 0.5)) {
            warmups_[duel.baseline] = warmups_[duel.variant] = scenario_.warmup;
            return false;
        }
        run_unrecorded(lacks_warmup(duel.baseline) ? duel.baseline : duel.variant, index);
        return true;
    }

    void run_pair(std::size_t index) {
        const Duel& duel = plan_.duels[index];
        const int balance = standings_[index].balance();
        Round round{.trials = {duel.baseline, duel.variant}, .sets = {nullptr, nullptr}, .duel = index};
        if (balance > 0 ||
            (balance == 0 && (Seed(terms_.seed) / 1 / static_cast<std::uint64_t>(round_)).below(2) == 0))
            std::ranges::reverse(round.trials);
        const bool holds_sets = bench_.provide(round);
        Round again = round;
        if (holds_sets && even_out_first_reads(round)) {
            add_passengers(
                round, plan_, bench_.stock, standings_, reach_of(scenario_), [&](std::size_t other) {
                    const double pairs_so_far = static_cast<double>(round.trials.size()) / 2;
                    // Settled cells do not ride along on the time of open ones.
                    return is_warm(other) && (standings_[other].is_open() || !standings_[index].is_open()) &&
                           may_run(other, bench_.expense_of(index) * pairs_so_far, bench_.budget.spent());
                });
        }
        hand_out_pairs(round, bench_.run(round, round_++));

        again.is_repeat = true;
        const int pairs = holds_sets && scenario_.precision ? bench_.pairs_from_a_set(index) : 1;
        for (int done = 1; done < pairs && can_spare(bench_.acting_of(index)); ++done) {
            std::ranges::reverse(again.trials);
            std::ranges::reverse(again.sets);
            hand_out_pairs(again, bench_.run(again, round_++));
        }
    }

    void hand_out_pairs(const Round& round, const std::vector<TrialRecord>& records) {
        for (std::size_t first = 0; first < records.size(); ++first) {
            for (std::size_t second = first + 1; second < records.size(); ++second) {
                const std::optional<std::size_t> met =
                    plan_.duel_of(records[first].trial, records[second].trial);
                if (!met) continue;
                const bool in_order = plan_.duels[*met].baseline == records[first].trial;
                standings_[*met].add(records[in_order ? first : second], records[in_order ? second : first],
                                     in_order);
                for (BuiltSet* set : {round.sets[first], round.sets[second]}) {
                    if (set != nullptr && plan_.duels[*met].wants_fresh_sets) set->used_by.insert(*met);
                }
            }
        }
    }

    /// The first read after a write can be slower than later ones, so two layouts must both have it or
    /// neither. False if both have, as no other trial may then come before them.
    bool even_out_first_reads(const Round& round) {
        if (round.sets[0] == nullptr || round.sets[0]->setup == round.sets[1]->setup ||
            bench_.stock.waits_for_a_cache())
            return true;
        if (!round.sets[0]->was_acted_on && !round.sets[1]->was_acted_on) return false;
        for (const std::size_t arm : {0U, 1U}) {
            if (!round.sets[arm]->was_acted_on)
                run_unrecorded(round.trials[arm], round.duel, round.sets[arm]);
        }
        return true;
    }

    void look_for_speed_changes() {
        const SpeedStates& states = watch_.search();
        if (states.changes().empty()) return;
        for (Standing& standing : standings_) standing.keep_last_state(states);
    }

    bool watch_a_doubt() {
        const std::optional<TrialId> trial = watch_.trial_to_repeat();
        const std::size_t duel = trial ? plan_.trials[*trial].duels.front() : 0;
        if (!trial || !bench_.budget.allows(bench_.expense_of(duel), bench_.budget.spent())) return false;
        run_unrecorded(*trial, duel);
        return true;
    }

    void announce(const std::string& step) const {
        Progress progress{.spent = bench_.budget.spent(),
                          .at_most = scenario_.precision || guide_,
                          .step = step.empty() && guide_ ? guide_->step() : step};
        for (const Standing& standing : standings_)
            progress.pairs_done += static_cast<std::uint64_t>(standing.pairs());
        const double done = static_cast<double>(progress.pairs_done) / static_cast<double>(standings_.size());
        const Seconds to_limit =
            std::max(Seconds{}, terms_.time_limit.value_or(Seconds::max()) - progress.spent.time);
        if (progress.at_most) {
            if (terms_.time_limit) progress.left = to_limit;
        } else if (done > 0) {
            progress.left = std::min(to_limit, (progress.spent.time - terms_.before.time) *
                                                   (static_cast<double>(scenario_.rounds) / done - 1));
        }
        surroundings_.show(progress);
    }

    const Plan& plan_;
    const Scenario& scenario_;
    Experiment& experiment_;
    ExecutionTerms terms_;
    Surroundings surroundings_;
    StepListener listener_{experiment_, [this](const std::string& step) { announce(step); }};
    Bench bench_;
    SpeedWatch watch_;
    /// By duel, by trial and by group.
    std::vector<Standing> standings_;
    std::vector<std::int64_t> warmups_;
    std::vector<std::size_t> group_order_;
    std::optional<std::size_t> group_;
    Seconds stay_until_{};
    std::int64_t round_ = 0;
    /// Null where all cells get rounds.
    std::unique_ptr<Guide> guide_;
    std::size_t speed_changes_ = 0;
};

Scheduler::Scheduler(const Plan& plan, const Scenario& scenario, Experiment& experiment, ExecutionTerms terms,
                     Surroundings surroundings)
    : state_(std::make_unique<State>(plan, scenario, experiment, std::move(terms), std::move(surroundings))) {
}

Scheduler::~Scheduler() = default;

bool Scheduler::step() {
    return state_->step();
}

Spent Scheduler::spent() const {
    return state_->bench().budget.spent();
}

Fixture* Scheduler::last_fixture() const {
    return state_->bench().last_fixture;
}

}  // namespace fsshare
