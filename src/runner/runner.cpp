#include "fsshare/runner/runner.hpp"

#include <algorithm>
#include <numeric>

#include "stage.hpp"

namespace fsshare {
namespace {

/// Decides which rounds are played.
class Run {
public:
    Run(const Plan& plan, const Scenario& scenario, Experiment& experiment, const RunObserver& observer,
        const Elapsed& elapsed)
        : plan_(plan),
          scenario_(scenario),
          observer_(observer),
          elapsed_(elapsed),
          stage_(plan, scenario, experiment, observer, elapsed, [this](Seconds left) { announce(left); }),
          next_round_(plan.visits.size()) {}

    std::unique_ptr<Fixture> run() {
        std::vector<std::size_t> visits(plan_.visits.size());
        std::iota(visits.begin(), visits.end(), std::size_t{0});
        shuffle(visits, Seed(scenario_.seed) / visit_order);
        for (const Visit& visit : plan_.visits) count_as_later(visit, 1);
        for (const std::size_t visit : visits) {
            count_as_later(plan_.visits[visit], -1);
            visit_first(visit);
        }
        after_round_ = [this] { return time_left(); };
        while (scenario_.time_limit && share_what_is_left()) {
        }
        return stage_.take_fixture();
    }

private:
    [[nodiscard]] Seconds time_left() const {
        return scenario_.time_limit.value_or(Seconds::max()) - elapsed_();
    }

    void count_as_later(const Visit& visit, double sign) {
        later_starts_ = later_starts_ + stage_.forecast().load_of_start(visit) * sign;
        later_round_ = later_round_ + stage_.forecast().load_of_round(visit) * sign;
    }

    /// For the visits that have not begun, with so many rounds each, the warm-up included.
    [[nodiscard]] Seconds time_for_later_visits(std::int64_t rounds) const {
        return stage_.forecast().time_for(later_starts_ + later_round_ * static_cast<double>(rounds));
    }

    /// Stops at the round that the later visits could not reach too, so that all get about as many.
    void visit_first(std::size_t index) {
        const Visit& visit = plan_.visits[index];
        const Turns turns = turns_of(plan_, visit);
        std::int64_t& round = next_round_[index];
        const auto time_for_all = [&](std::int64_t from) {
            return stage_.time_for(visit, turns) * static_cast<double>(scenario_.rounds - from) +
                   time_for_later_visits(scenario_.warmup + scenario_.rounds);
        };
        after_round_ = [&] { return time_for_all(round + 1); };

        for (round = -scenario_.warmup; round < 0; ++round) {
            if (round > -scenario_.warmup && time_for_all(round) > time_left()) break;
            stage_.play(index, turns, round);
        }
        for (round = 0; round < scenario_.rounds; ++round) {
            const Seconds to_keep_up =
                stage_.time_for(visit, turns) + time_for_later_visits(short_warmup() + round + 1);
            if (round >= fewest_rounds && to_keep_up > time_left()) break;
            stage_.play(index, turns, round);
        }
    }

    [[nodiscard]] std::int64_t short_warmup() const { return std::min<std::int64_t>(scenario_.warmup, 1); }

    /// Gives each needy visit an equal share. The modest go first and leave their rest to the others.
    /// False if no round was played.
    bool share_what_is_left() {
        std::vector<std::pair<Seconds, std::size_t>> needy;
        for (std::size_t index = 0; index < plan_.visits.size(); ++index) {
            const Visit& visit = plan_.visits[index];
            const Need need = stage_.demand().need_of(index);
            if (need.rounds > 0) {
                needy.emplace_back(stage_.time_for(visit, turns_of(plan_, visit, need.trials)) * need.rounds,
                                   index);
            }
        }
        std::ranges::sort(needy);
        bool played = false;
        for (std::size_t place = 0; place < needy.size(); ++place) {
            const Seconds share = time_left() / static_cast<double>(needy.size() - place);
            const Seconds deadline = elapsed_() + share;
            while (add_rounds(needy[place].second, deadline)) played = true;
        }
        return played;
    }

    /// Adds a balanced pair of rounds, or what completes one, if that is needed and fits.
    bool add_rounds(std::size_t index, Seconds deadline) {
        const Visit& visit = plan_.visits[index];
        const Need need = stage_.demand().need_of(index);
        if (need.rounds <= 0) return false;
        const Turns turns = turns_of(plan_, visit, need.trials);
        std::int64_t& round = next_round_[index];
        const std::int64_t rounds = round % 2 != 0 || round + 1 == scenario_.rounds ? 1 : 2;
        const bool is_set = stage_.is_set_for(visit);
        const std::int64_t warmup = is_set ? 0 : short_warmup();

        Seconds time = stage_.time_for(visit, turns) * static_cast<double>(warmup + rounds);
        if (!is_set) time += stage_.forecast().time_to_build(visit.setups.front());
        if (elapsed_() + time > deadline) return false;
        if (warmup > 0) stage_.play(index, turns, -1);
        for (const std::int64_t end = round + rounds; round < end; ++round) stage_.play(index, turns, round);
        return true;
    }

    void announce(Seconds left_of_round) {
        Progress progress{.elapsed = elapsed_(), .left = {}, .trials_done = stage_.trials_done()};
        const Seconds limit = std::max(time_left(), left_of_round);
        if (scenario_.precision) {
            progress.left = limit;
            progress.at_most = true;
        } else if (stage_.forecast().knows_a_pace()) {
            progress.left = std::min(limit, left_of_round + after_round_());
        }
        observer_.before_step(progress);
    }

    const Plan& plan_;
    const Scenario& scenario_;
    const RunObserver& observer_;
    const Elapsed& elapsed_;
    Stage stage_;
    std::vector<std::int64_t> next_round_;
    Load later_starts_;
    Load later_round_;
    /// The forecast for all that follows the present round.
    std::function<Seconds()> after_round_;
};

}  // namespace

std::unique_ptr<Fixture> run_plan(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                                  const RunObserver& observer, const Elapsed& elapsed) {
    return Run(plan, scenario, experiment, observer, elapsed).run();
}

}  // namespace fsshare
