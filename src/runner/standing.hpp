#pragma once

#include "fsshare/result/result.hpp"
#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// How far a duel has come in an execution.
class Standing {
public:
    Standing(const Duel& duel, const Scenario& scenario) : duel_(duel), scenario_(scenario) {}

    void add(const TrialRecord& baseline, const TrialRecord& variant, bool baseline_first);
    /// Pairs from before a change of speed count no more.
    void keep_last_state(const SpeedStates& states);

    /// Without repeats, which are no part of `rounds`.
    [[nodiscard]] std::int64_t pairs() const { return static_cast<std::int64_t>(pairs_.size()) - repeats_; }
    [[nodiscard]] bool was_measured() const { return measured_ > 0; }
    [[nodiscard]] bool wants_more() const;
    /// It lacks rounds, or a sure verdict.
    [[nodiscard]] bool is_open() const;
    /// A cell with a verdict gains less from another pair, so what it has spent counts for more.
    [[nodiscard]] double weighted_spending() const { return spent * thrift_; }
    /// How many more pairs began with the baseline than with the variant.
    [[nodiscard]] int balance() const { return balance_; }

    /// The share of the limits that went into it.
    double spent = 0;

private:
    struct Pair {
        /// By the duel's measures.
        std::vector<std::pair<double, double>> values;
        std::vector<SpeedSample> speeds;
        bool is_repeat = false;
    };

    void judge();

    const Duel& duel_;
    const Scenario& scenario_;
    std::vector<Pair> pairs_;
    std::int64_t repeats_ = 0;
    std::int64_t measured_ = 0;
    std::int64_t paused_ = 0;
    std::size_t next_judged_ = 0;
    int balance_ = 0;
    double thrift_ = 1;
    bool precise_ = false;
    /// Its reads come from the disk's own cache, so no number of pairs gives a verdict.
    bool cached_ = false;
};

}  // namespace fsshare
