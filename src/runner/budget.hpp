#pragma once

#include "fsshare/runner/scheduler.hpp"

namespace fsshare {

/// What work takes of a run's limits.
struct Expense {
    double seconds = 0;
    double written = 0;

    friend Expense operator+(Expense a, Expense b) { return {a.seconds + b.seconds, a.written + b.written}; }
    friend Expense operator*(Expense a, double times) { return {a.seconds * times, a.written * times}; }
};

/// Counts what an execution spends, and foresees what a build or an action will.
class Budget {
public:
    Budget(const Plan& plan, const ExecutionTerms& terms, const std::function<Seconds()>& clock);

    [[nodiscard]] Spent spent() const { return {.time = clock_(), .written = written_, .read = read_}; }
    [[nodiscard]] bool has_limit() const { return terms_.time_limit || terms_.write_limit; }
    /// `grace` is the share by which the limits may be passed.
    [[nodiscard]] bool allows(Expense expense, const Spent& now, double grace = 0) const;
    /// By the limits or, without one on time, by the time alone.
    [[nodiscard]] double times_as_dear(Expense one, Expense other) const;
    [[nodiscard]] double share_since(const Spent& before) const;

    [[nodiscard]] Expense of_build(std::size_t setup) const { return expected(setup); }
    [[nodiscard]] Expense of_action(TrialId trial) const { return expected(setups_ + trial); }
    void built(std::size_t setup, Seconds took, Bytes written) { learn(setup, took, written); }
    void acted(TrialId trial, Seconds took, Bytes written) { learn(setups_ + trial, took, written); }
    void count(Bytes written, Bytes read);

private:
    /// Of the limit of which it takes most.
    [[nodiscard]] double share_of(Expense expense) const;
    [[nodiscard]] Expense expected(std::size_t work) const;
    void learn(std::size_t work, Seconds took, Bytes written);

    const ExecutionTerms& terms_;
    const std::function<Seconds()>& clock_;
    std::size_t setups_;
    /// Builds, then actions. One that has not run has no seconds, and is taken to last as the last of its
    /// sort.
    std::vector<Expense> expenses_;
    double last_build_ = 0;
    double last_action_ = 0;
    Bytes written_;
    Bytes read_;
};

}  // namespace fsshare
