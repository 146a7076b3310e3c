#include "fsshare/runner/runner.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "round_runner.hpp"

namespace fsshare {
namespace {

/// What rounds use up of a run's limits.
struct Expense {
    Seconds time{};
    double written = 0;

    friend Expense operator+(Expense a, Expense b) {
        return {.time = a.time + b.time, .written = a.written + b.written};
    }
    friend Expense operator*(Expense a, double times) {
        return {.time = a.time * times, .written = a.written * times};
    }
    [[nodiscard]] bool fits(Expense budget) const {
        return time <= budget.time && (written <= 0 || written <= budget.written);
    }
};

/// Decides which rounds are run, within the limits on time and writing.
class RoundBudget {
public:
    RoundBudget(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                const RunObserver& observer, const Elapsed& elapsed)
        : plan_(plan),
          scenario_(scenario),
          observer_(observer),
          elapsed_(elapsed),
          rounds_(plan, scenario, experiment, observer, elapsed,
                  [this](Seconds left, const std::string& step) { announce(left, step); }),
          next_round_(plan.groups.size()) {}

    std::unique_ptr<Fixture> run() {
        std::vector<std::size_t> groups(plan_.groups.size());
        std::iota(groups.begin(), groups.end(), std::size_t{0});
        shuffle(groups, Seed(scenario_.seed) / group_order);
        for (const SetupGroup& group : plan_.groups) count_as_later(group, 1);

        // One group's pace says little about another's: O_SYNC can be twenty times as slow. So the rounds
        // that no limit can cut come first, in every group that loses nothing by a break.
        for (const std::size_t group : groups) {
            if (!scenario_.time_limit || !plan_.groups[group].rebuilds_each_round()) continue;
            begin(group);
            run_rounds(group, std::min(scenario_.rounds, fewest_rounds));
            begun_[group] = expense_of_round(group);
            round_of_begun_ = round_of_begun_ + begun_[group];
        }
        for (const std::size_t group : groups) {
            if (begun_.contains(group)) {
                round_of_begun_ = round_of_begun_ + begun_[group] * -1;
            } else {
                begin(group);
            }
            run_rounds(group, scenario_.rounds);
        }

        after_round_ = [this] { return scenario_.time_limit ? left().time : Seconds{}; };
        if (scenario_.time_limit || scenario_.write_limit) {
            while ((scenario_.precision && share_what_is_left(Wanting::open_verdicts)) ||
                   share_what_is_left(Wanting::all_cells)) {
            }
        }
        return rounds_.take_fixture();
    }

private:
    [[nodiscard]] Expense spent() const { return {.time = elapsed_(), .written = rounds_.written().real()}; }

    [[nodiscard]] Expense left() const {
        return Expense{.time = scenario_.time_limit.value_or(Seconds::max()),
                       .written = scenario_.write_limit.value_or(Bytes::max()).real()} +
               spent() * -1;
    }

    [[nodiscard]] Expense expense_of_round(const SetupGroup& group, const RoundParts& parts) const {
        Expense expense{.time = rounds_.time_for(group, parts)};
        for (const RoundPart& part : parts) {
            if (group.rebuilds_each_round()) expense.written += plan_.setups[part.setup].cost.written.real();
            for (const TrialId trial : part.actions) expense.written += rounds_.written_beside(trial).real();
            if (const auto trial = plan_.setups[part.setup].timed_build)
                expense.written += rounds_.written_beside(*trial).real();
        }
        return expense;
    }

    [[nodiscard]] Expense expense_of_round(std::size_t group) const {
        return expense_of_round(plan_.groups[group], parts_of(plan_, plan_.groups[group]));
    }

    void count_as_later(const SetupGroup& group, double sign) {
        later_starts_ = later_starts_ + rounds_.forecast().load_of_start(group) * sign;
        later_round_ = later_round_ + rounds_.forecast().load_of_round(group) * sign;
    }

    /// What it takes to bring the groups that are still to come up to so many rounds.
    [[nodiscard]] Expense expense_of_later_groups(std::int64_t warmup, std::int64_t rounds) const {
        const Load load = later_starts_ + later_round_ * static_cast<double>(warmup + rounds);
        return Expense{.time = rounds_.forecast().time_for(load), .written = load.built} +
               round_of_begun_ * static_cast<double>(std::max<std::int64_t>(0, rounds - fewest_rounds));
    }

    /// What it takes to run every round that was asked for, with this group at round `from`.
    [[nodiscard]] Expense expense_of_all(std::size_t group, std::int64_t from) const {
        return expense_of_round(group) * static_cast<double>(scenario_.rounds - from) +
               expense_of_later_groups(scenario_.warmup, scenario_.rounds);
    }

    void run_next_round(std::size_t group, const RoundParts& parts) {
        // Worked out once, as a round can have thousands of steps.
        after_round_ = [this, group, time = std::optional<Seconds>()]() mutable {
            if (!time) time = expense_of_all(group, next_round_[group] + 1).time;
            return *time;
        };
        rounds_.run_round(group, parts, next_round_[group]);
        ++next_round_[group];
    }

    /// Runs the warm-up, which is cut to one round if the limits are tight.
    void begin(std::size_t group) {
        count_as_later(plan_.groups[group], -1);
        const RoundParts parts = parts_of(plan_, plan_.groups[group]);
        std::int64_t& round = next_round_[group];
        for (round = -scenario_.warmup; round < 0; run_next_round(group, parts)) {
            if (round > -scenario_.warmup && !expense_of_all(group, round).fits(left())) break;
        }
        round = 0;
    }

    /// Stops early if the later groups could not get as many rounds, so that all get about the same. Where
    /// not all rounds fit, a group whose verdicts are settled also leaves the rest to the others.
    void run_rounds(std::size_t group, std::int64_t until) {
        const RoundParts parts = parts_of(plan_, plan_.groups[group]);
        for (const std::int64_t& round = next_round_[group]; round < until; run_next_round(group, parts)) {
            if (round < fewest_rounds) continue;
            if (!(expense_of_round(group) + expense_of_later_groups(short_warmup(), round + 1)).fits(left()))
                break;
            if (scenario_.precision && !expense_of_all(group, round).fits(left()) &&
                !rounds_.precision().has_open_verdict(group))
                break;
        }
    }

    [[nodiscard]] std::int64_t short_warmup() const { return std::min<std::int64_t>(scenario_.warmup, 1); }

    /// Gives each group that lacks rounds an equal share of what is left. The groups that lack least go
    /// first, so that the others get what they leave. False if no round was run.
    bool share_what_is_left(Wanting wanting) {
        std::vector<std::pair<Seconds, std::size_t>> unfinished;
        for (std::size_t index = 0; index < plan_.groups.size(); ++index) {
            const SetupGroup& group = plan_.groups[index];
            const MissingRounds missing = rounds_.precision().missing_in(index, wanting);
            if (missing.rounds > 0) {
                unfinished.emplace_back(
                    rounds_.time_for(group, parts_of(plan_, group, missing.trials)) * missing.rounds, index);
            }
        }
        std::ranges::sort(unfinished);
        bool ran = false;
        for (std::size_t place = 0; place < unfinished.size(); ++place) {
            const Expense ceiling = spent() + left() * (1 / static_cast<double>(unfinished.size() - place));
            while (add_rounds(unfinished[place].second, wanting, ceiling)) ran = true;
        }
        return ran;
    }

    /// Adds a balanced pair of rounds, or what completes one, if that is needed and fits.
    bool add_rounds(std::size_t index, Wanting wanting, Expense ceiling) {
        const SetupGroup& group = plan_.groups[index];
        const MissingRounds missing = rounds_.precision().missing_in(index, wanting);
        if (missing.rounds <= 0) return false;
        const RoundParts parts = parts_of(plan_, group, missing.trials);
        std::int64_t& round = next_round_[index];
        const std::int64_t rounds = round % 2 != 0 || round + 1 == scenario_.rounds ? 1 : 2;
        const bool is_built = rounds_.is_built_for(group);
        const std::int64_t warmup = is_built ? 0 : short_warmup();

        Expense expense = expense_of_round(group, parts) * static_cast<double>(warmup + rounds);
        if (const std::size_t lone = group.setups.front(); !is_built) {
            expense = expense + Expense{.time = rounds_.forecast().time_to_build(lone),
                                        .written = plan_.setups[lone].cost.written.real()};
        }
        if (!expense.fits(ceiling + spent() * -1)) return false;
        if (warmup > 0) rounds_.run_round(index, parts, -1);
        for (const std::int64_t end = round + rounds; round < end; ++round)
            rounds_.run_round(index, parts, round);
        return true;
    }

    void announce(Seconds left_of_round, const std::string& step) {
        Progress progress{
            .elapsed = elapsed_(), .left = {}, .trials_done = rounds_.trials_done(), .step = step};
        const Seconds limit = std::max(left().time, left_of_round);
        if (scenario_.precision) {
            progress.left = limit;
            progress.at_most = true;
        } else if (rounds_.trials_done() > 0) {
            // A setup alone gives no pace: that of commands takes no time at all.
            progress.left = std::min(limit, left_of_round + after_round_());
        }
        observer_.before_step(progress);
    }

    const Plan& plan_;
    const Scenario& scenario_;
    const RunObserver& observer_;
    const Elapsed& elapsed_;
    RoundRunner rounds_;
    std::vector<std::int64_t> next_round_;
    /// Of the groups that have not begun.
    Load later_starts_;
    Load later_round_;
    /// A round of each group that has had only its fewest rounds, and the sum of those still to continue.
    std::map<std::size_t, Expense> begun_;
    Expense round_of_begun_;
    /// The forecast for all that follows the present round.
    std::function<Seconds()> after_round_;
};

}  // namespace

std::unique_ptr<Fixture> run_plan(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                                  const RunObserver& observer, const Elapsed& elapsed) {
    return RoundBudget(plan, scenario, experiment, observer, elapsed).run();
}

}  // namespace fsshare
