#pragma once

#include "budget.hpp"
#include "stock.hpp"

namespace fsshare {

/// Trials that run next to each other, and the sets that they act on. A set is null until it is chosen.
struct Round {
    std::vector<TrialId> trials;
    std::vector<BuiltSet*> sets;
    /// The duel for which the round is run; others may get a pair from it too.
    std::size_t duel = 0;
    bool is_repeat = false;
};

/// Does the work of rounds: builds their sets, makes those cold, runs the trials and stores them.
class Bench {
public:
    Bench(const Plan& plan, Experiment& experiment, const ExecutionTerms& terms,
          const Surroundings& surroundings, std::function<void()> announce);

    /// Whether the duel's next pair begins with building that setup.
    [[nodiscard]] bool lacks(std::size_t setup, std::size_t duel) const;
    /// How many sets its next pair cannot do without building, and what its next pairs take.
    [[nodiscard]] int builds_for(std::size_t duel) const;
    [[nodiscard]] Expense expense_of(std::size_t duel, double pairs = 1) const;
    /// What one pair's trials take, without building.
    [[nodiscard]] Expense acting_of(std::size_t duel) const;
    /// How many pairs are worth reading from sets that the duel has to write anew each time.
    [[nodiscard]] int pairs_from_a_set(std::size_t duel) const;
    /// Builds what the round's first two trials need, if that can exist at the same time. False if not.
    bool provide(Round& round);
    std::vector<TrialRecord> run(const Round& round, std::int64_t number);

    Stock stock;
    Budget budget;
    std::vector<SpeedSample> speeds;
    /// That of the last trial, until the next round begins.
    Fixture* last_fixture = nullptr;
    /// Called with a setup that was built in place of another's set.
    std::function<void(std::size_t)> on_crowding;

private:
    [[nodiscard]] std::size_t queue_length(std::size_t setup) const;
    BuiltSet& set_for(std::size_t setup, std::size_t duel, Stock::Sets taken);
    BuiltSet& build(std::size_t setup, Stock::Sets taken, TrialRecord* record);
    void act(BuiltSet& set, TrialRecord& record);
    Bytes measure(const Cost& cost, TrialRecord& record,
                  const std::function<std::vector<Measurement>()>& work);
    void inspect(std::size_t setup, std::int64_t round);

    const Plan& plan_;
    Experiment& experiment_;
    const Surroundings& surroundings_;
    std::function<void()> announce_;
    Seed seed_;
    /// Of all setups that are read cold.
    double cold_bytes_ = 0;
    std::size_t stored_speeds_;
    std::uint64_t rounds_ = 0;
    std::uint64_t builds_ = 0;
};

}  // namespace fsshare
