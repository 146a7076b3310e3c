#pragma once

#include <functional>
#include <memory>

#include "budget.hpp"
#include "fsshare/result/result.hpp"
#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// One trial. Those of one round make pairs, and a negative round counts for no cell.
struct Turn {
    TrialId trial = 0;
    std::int64_t round = 0;
    /// For work that could end sooner: how long it is to go on.
    Seconds least_time{};
};

/// What is left of the limits.
struct Allowance {
    Seconds now{};
    /// When the time is up.
    Seconds end{};
    /// What a trial is likely to take, and whether so much is left.
    std::function<Expense(TrialId)> expense_of;
    std::function<bool(Expense)> allows;
};

/// Chooses the trials of a course other than `rounds`, one by one.
class Guide {
public:
    Guide() = default;
    Guide(const Guide&) = delete;
    Guide& operator=(const Guide&) = delete;
    virtual ~Guide() = default;

    /// Nothing once it is done.
    [[nodiscard]] virtual std::optional<Turn> next(const Allowance& allowance) = 0;
    virtual void learn(const TrialRecord& record) = 0;
    /// The storage has changed its speed for good.
    virtual void start_over() {}
    /// What it is busy with, for the progress bar.
    [[nodiscard]] virtual std::string step() const { return {}; }
};

// The plan and the scenario must outlive them.
[[nodiscard]] std::unique_ptr<Guide> make_count_search(const Plan& plan, const Scenario& scenario);
[[nodiscard]] std::unique_ptr<Guide> make_timeline_guide(const Plan& plan);

}  // namespace fsshare
