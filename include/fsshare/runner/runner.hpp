#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "fsshare/runner/plan.hpp"
#include "fsshare/runner/result.hpp"

namespace fsshare {

struct Progress {
    Seconds elapsed{};
    std::optional<Seconds> left;
    std::uint64_t trials_done = 0;
};

/// All are called between trials only.
struct RunObserver {
    std::function<void(const Progress&)> before_step;
    std::function<void(const TrialRecord&)> after_trial;
    std::function<void(const Inspection&)> after_inspection;
};

/// Runs every round of every visit, and returns the last fixture for whoever wants to keep it.
std::unique_ptr<Fixture> run_plan(const Plan& plan, const Scenario& scenario, Experiment& experiment,
                                  const RunObserver& observer);

}  // namespace fsshare
