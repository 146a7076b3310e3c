#pragma once

#include <memory>

#include "fsshare/result/result.hpp"
#include "fsshare/runner/kind.hpp"
#include "fsshare/runner/plan.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare {

/// Applies `cpu` and `priority` to this process and all that it starts. Throws InputError.
void apply_scheduling(const Scenario& scenario);

/// A scenario, planned for one directory.
class PlannedRun {
public:
    /// Throws InputError.
    PlannedRun(Scenario scenario, const std::string& directory, const ExperimentMaker& instead = {});
    PlannedRun(const PlannedRun&) = delete;
    PlannedRun& operator=(const PlannedRun&) = delete;
    ~PlannedRun() = default;

    /// Readies the experiment, and returns what the user should know first. Throws InputError.
    std::vector<Note> begin();
    /// Also looks for what may disturb the run.
    [[nodiscard]] ResultHeader begin_result(const std::optional<std::string>& label);

    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    [[nodiscard]] const Kind& kind() const { return kind_; }
    [[nodiscard]] const File& directory() const { return place_.directory(); }
    [[nodiscard]] const Host& host() const { return host_; }
    [[nodiscard]] Experiment& experiment() const { return *experiment_; }
    [[nodiscard]] const Plan& plan() const { return plan_; }

private:
    Scenario scenario_;
    const Kind& kind_;
    Place place_;
    std::unique_ptr<Experiment> experiment_;
    Host host_;
    Plan plan_;
};

}  // namespace fsshare
