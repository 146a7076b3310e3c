#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/result/pairing.hpp"
#include "fsshare/runner/experiment.hpp"

namespace fsshare {

/// Measured once in each round. It serves every arm, in any cell, that issues the same calls.
struct Trial {
    Workload workload;
    Cost cost;
};

/// Something to build, and the trials that share it.
struct Setup {
    Workload workload;
    Cost cost;
    /// The trial that is the building itself, if a table measures that.
    std::optional<TrialId> timed_build;
    std::vector<TrialId> actions;
};

/// Setups that cells compare with each other. They run all their rounds together, so that a cell's arms are
/// close in time.
struct SetupGroup {
    std::vector<std::size_t> setups;

    /// Only one setup exists at a time, so a group of several must build each of them anew in every round.
    [[nodiscard]] bool rebuilds_each_round() const { return setups.size() > 1; }
};

struct Plan {
    std::vector<Trial> trials;
    std::vector<Setup> setups;
    std::vector<SetupGroup> groups;
    Pairings pairings;
};

/// Throws InputError if no cell can run.
[[nodiscard]] Plan make_plan(const Scenario& scenario, const Experiment& experiment);

/// Over a whole run, with its warm-up, if no round is cut or added.
struct PlanTotals {
    std::uint64_t builds = 0;
    std::uint64_t trials = 0;
    Bytes written;
    Bytes read;
    /// The most that is in use at one time.
    Bytes space;
    std::uint64_t open_files = 0;
};

[[nodiscard]] PlanTotals totals_of(const Plan& plan, const Scenario& scenario, std::int64_t executions = 1);

/// Throws InputError if a setup does not fit the machine; the largest is named.
void check_room(const Plan& plan, const Experiment& experiment);

}  // namespace fsshare
