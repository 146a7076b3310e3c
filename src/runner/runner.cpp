#include "fsshare/runner/runner.hpp"

#include <algorithm>
#include <numeric>

#include "round_runner.hpp"

namespace fsshare {
namespace {

/// Decides which rounds are run, within the time limit.
class RoundBudget {
public:
    RoundBudget(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                const RunObserver& observer, const Elapsed& elapsed)
        : plan_(plan),
          scenario_(scenario),
          observer_(observer),
          elapsed_(elapsed),
          rounds_(plan, scenario, experiment, observer, elapsed, [this](Seconds left) { announce(left); }),
          next_round_(plan.groups.size()) {}

    std::unique_ptr<Fixture> run() {
        std::vector<std::size_t> groups(plan_.groups.size());
        std::iota(groups.begin(), groups.end(), std::size_t{0});
        shuffle(groups, Seed(scenario_.seed) / group_order);
        for (const SetupGroup& group : plan_.groups) count_as_later(group, 1);
        for (const std::size_t group : groups) {
            count_as_later(plan_.groups[group], -1);
            run_first_rounds(group);
        }
        after_round_ = [this] { return time_left(); };
        while (scenario_.time_limit && share_what_is_left()) {
        }
        return rounds_.take_fixture();
    }

private:
    [[nodiscard]] Seconds time_left() const {
        return scenario_.time_limit.value_or(Seconds::max()) - elapsed_();
    }

    void count_as_later(const SetupGroup& group, double sign) {
        later_starts_ = later_starts_ + rounds_.forecast().load_of_start(group) * sign;
        later_round_ = later_round_ + rounds_.forecast().load_of_round(group) * sign;
    }

    /// For the groups that have not begun, with so many rounds each, the warm-up included.
    [[nodiscard]] Seconds time_for_later_groups(std::int64_t rounds) const {
        return rounds_.forecast().time_for(later_starts_ + later_round_ * static_cast<double>(rounds));
    }

    /// Stops early if the later groups would not have time for as many rounds, so that all get about the
    /// same.
    void run_first_rounds(std::size_t index) {
        const SetupGroup& group = plan_.groups[index];
        const RoundParts parts = parts_of(plan_, group);
        std::int64_t& round = next_round_[index];
        const auto time_for_all = [&](std::int64_t from) {
            return rounds_.time_for(group, parts) * static_cast<double>(scenario_.rounds - from) +
                   time_for_later_groups(scenario_.warmup + scenario_.rounds);
        };
        after_round_ = [&] { return time_for_all(round + 1); };

        for (round = -scenario_.warmup; round < 0; ++round) {
            if (round > -scenario_.warmup && time_for_all(round) > time_left()) break;
            rounds_.run_round(index, parts, round);
        }
        for (round = 0; round < scenario_.rounds; ++round) {
            const Seconds to_keep_up =
                rounds_.time_for(group, parts) + time_for_later_groups(short_warmup() + round + 1);
            if (round >= fewest_rounds && to_keep_up > time_left()) break;
            rounds_.run_round(index, parts, round);
        }
    }

    [[nodiscard]] std::int64_t short_warmup() const { return std::min<std::int64_t>(scenario_.warmup, 1); }

    /// Gives each group that lacks rounds an equal share of the time. The groups that lack least go first, so
    /// that the others get what they leave. False if no round was run.
    bool share_what_is_left() {
        std::vector<std::pair<Seconds, std::size_t>> unfinished;
        for (std::size_t index = 0; index < plan_.groups.size(); ++index) {
            const SetupGroup& group = plan_.groups[index];
            const MissingRounds missing = rounds_.precision().missing_in(index);
            if (missing.rounds > 0) {
                unfinished.emplace_back(
                    rounds_.time_for(group, parts_of(plan_, group, missing.trials)) * missing.rounds, index);
            }
        }
        std::ranges::sort(unfinished);
        bool ran = false;
        for (std::size_t place = 0; place < unfinished.size(); ++place) {
            const Seconds share = time_left() / static_cast<double>(unfinished.size() - place);
            const Seconds deadline = elapsed_() + share;
            while (add_rounds(unfinished[place].second, deadline)) ran = true;
        }
        return ran;
    }

    /// Adds a balanced pair of rounds, or what completes one, if that is needed and fits.
    bool add_rounds(std::size_t index, Seconds deadline) {
        const SetupGroup& group = plan_.groups[index];
        const MissingRounds missing = rounds_.precision().missing_in(index);
        if (missing.rounds <= 0) return false;
        const RoundParts parts = parts_of(plan_, group, missing.trials);
        std::int64_t& round = next_round_[index];
        const std::int64_t rounds = round % 2 != 0 || round + 1 == scenario_.rounds ? 1 : 2;
        const bool is_set = rounds_.is_built_for(group);
        const std::int64_t warmup = is_set ? 0 : short_warmup();

        Seconds time = rounds_.time_for(group, parts) * static_cast<double>(warmup + rounds);
        if (!is_set) time += rounds_.forecast().time_to_build(group.setups.front());
        if (elapsed_() + time > deadline) return false;
        if (warmup > 0) rounds_.run_round(index, parts, -1);
        for (const std::int64_t end = round + rounds; round < end; ++round)
            rounds_.run_round(index, parts, round);
        return true;
    }

    void announce(Seconds left_of_round) {
        Progress progress{.elapsed = elapsed_(), .left = {}, .trials_done = rounds_.trials_done()};
        const Seconds limit = std::max(time_left(), left_of_round);
        if (scenario_.precision) {
            progress.left = limit;
            progress.at_most = true;
        } else if (rounds_.forecast().knows_a_pace()) {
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
    Load later_starts_;
    Load later_round_;
    /// The forecast for all that follows the present round.
    std::function<Seconds()> after_round_;
};

}  // namespace

std::unique_ptr<Fixture> run_plan(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                                  const RunObserver& observer, const Elapsed& elapsed) {
    return RoundBudget(plan, scenario, experiment, observer, elapsed).run();
}

}  // namespace fsshare
