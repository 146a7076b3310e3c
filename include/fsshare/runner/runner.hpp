#pragma once

#include <functional>
#include <memory>

#include "fsshare/result/result.hpp"
#include "fsshare/runner/plan.hpp"

namespace fsshare {

struct Progress {
    Seconds elapsed{};
    std::optional<Seconds> left;
    /// `left` is the time limit's, and the run ends sooner if its cells become precise.
    bool at_most = false;
    std::uint64_t trials_done = 0;
    /// Of a whole run, if no round is cut or added.
    std::uint64_t trials_planned = 0;
    /// A long step between trials, such as `ageing xfs: 40%`.
    std::string step = {};
};

/// All are called between trials only.
struct RunObserver {
    std::function<void(const Progress&)> before_step;
    std::function<void(const TrialRecord&)> after_trial;
    std::function<void(const Inspection&)> after_inspection;
    /// It may wait for as long as it likes, if `Elapsed` leaves that time out.
    std::function<void()> before_round = [] {};
};

/// The time since an execution began.
using Elapsed = std::function<Seconds()>;

/// A time limit cuts no cell below this.
constexpr std::int64_t fewest_rounds = 3;

/// Runs one execution: every group's rounds, as far as the scenario's limits allow, and then more for
/// the cells that lack precision. Returns the last fixture for whoever wants to keep it.
std::unique_ptr<Fixture> run_plan(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                                  const RunObserver& observer, const Elapsed& elapsed);

}  // namespace fsshare
