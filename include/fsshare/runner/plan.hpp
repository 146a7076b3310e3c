#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/result/pairing.hpp"
#include "fsshare/runner/experiment.hpp"

namespace fsshare {

/// One arm's work. It serves every arm, in any cell, that issues the same calls.
struct Trial {
    Workload workload;
    Cost cost;
    std::size_t setup = 0;
    /// It is the building of its setup.
    bool is_build = false;
    std::vector<std::size_t> duels = {};
};

/// Something to build, and the trials that share it.
struct Setup {
    Workload workload;
    Cost cost;
    /// The trial that is the building itself, if a table measures that.
    std::optional<TrialId> timed_build;
    std::vector<TrialId> actions;
    std::size_t group = 0;
    bool is_read_cold = false;
};

/// Two trials that a cell compares, or several cells.
struct Duel {
    TrialId baseline = 0;
    TrialId variant = 0;
    /// The measure of each of those cells, and what it compares.
    std::vector<std::pair<std::string, Compared>> measures = {};
    bool same_calls = false;
    /// Each pair needs sets that it has not had, so that its interval covers where they happen to land.
    bool wants_fresh_sets = false;

    [[nodiscard]] TrialId partner_of(TrialId trial) const { return trial == baseline ? variant : baseline; }
};

/// Setups that cells compare with each other.
struct SetupGroup {
    std::vector<std::size_t> setups;
    std::vector<std::size_t> duels;

    [[nodiscard]] bool rebuilds_each_round() const { return setups.size() > 1; }
};

struct Plan {
    std::vector<Trial> trials;
    std::vector<Setup> setups;
    std::vector<SetupGroup> groups;
    Pairings pairings;
    std::vector<Duel> duels;

    [[nodiscard]] std::optional<std::size_t> duel_of(TrialId one, TrialId other) const;
};

/// How far apart a pair's trials may be in a round; 1 is next to each other. A fixed number of rounds is
/// quicker if more cells share a trial.
[[nodiscard]] inline std::size_t reach_of(const Scenario& scenario) {
    return scenario.precision ? 1 : 2;
}

/// About how often the trial runs while each of its cells gets one pair.
[[nodiscard]] std::uint64_t runs_in_a_round(const Trial& trial, const Scenario& scenario);

/// About how often so many rounds must read all ballast, if their sets are too small to push each other out.
[[nodiscard]] double pushes_for(const Plan& plan, const Scenario& scenario, double rounds);

/// Throws InputError if no cell can run.
[[nodiscard]] Plan make_plan(const Scenario& scenario, const Experiment& experiment);

/// About what a whole run takes, with its warm-up, if no round is cut or added.
struct PlanTotals {
    std::uint64_t builds = 0;
    std::uint64_t trials = 0;
    Bytes written;
    Bytes read;
    /// The least that will do.
    Bytes space;
    std::uint64_t open_files = 0;
};

[[nodiscard]] PlanTotals totals_of(const Plan& plan, const Scenario& scenario);

/// Throws InputError if a setup does not fit the machine; the largest is named.
void check_room(const Plan& plan, const Experiment& experiment);

}  // namespace fsshare
