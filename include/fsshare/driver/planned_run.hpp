#pragma once

#include <memory>

#include "fsshare/result/result.hpp"
#include "fsshare/runner/kind.hpp"
#include "fsshare/runner/scheduler.hpp"
#include "fsshare/storage/probe.hpp"

namespace fsshare {

/// Applies `cpu` and `priority` to this process and all that it starts. Throws InputError.
void apply_scheduling(const Scenario& scenario);

/// Its writes that show whether the speed holds.
[[nodiscard]] std::vector<SpeedSample> gauges_of(const Probe& found);
[[nodiscard]] Bytes written_by(const Probe& found);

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

    /// Nothing if no trial reads cold, or the scenario wants nothing done about the disk's own cache.
    [[nodiscard]] std::optional<ProbeCost> cost_of_probe() const;
    /// Finds that cache, and readies the way past it.
    void probe_place(const std::function<void(const Progress&)>& show);
    /// Instead of a probe of its own, for one of several runs in a place. Its limits include what was
    /// `spent`.
    void go_on_from(std::shared_ptr<ColdStart> cold_start, const Spent& spent);
    /// Those of the earlier runs, for the trials that this one shares with them.
    void remember(std::vector<SpeedSample> speeds) { speeds_ = std::move(speeds); }
    /// Frees the ballast's space.
    void finish() { experiment_->cold_start = std::make_shared<ColdStart>(); }
    /// What the work must shrink by to fit the limits. It may time samples.
    [[nodiscard]] Shortening fit(const std::function<void(const Progress&)>& show);
    /// Plans anew, and tells the header.
    void shorten(const Shortening& shortening, ResultHeader& header);

    /// By the probe and the samples.
    [[nodiscard]] const Spent& spent() const { return spent_; }
    [[nodiscard]] const std::vector<SpeedSample>& speeds() const { return speeds_; }
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    [[nodiscard]] const Kind& kind() const { return kind_; }
    [[nodiscard]] const File& directory() const { return place_.directory(); }
    [[nodiscard]] const Host& host() const { return host_; }
    [[nodiscard]] Experiment& experiment() const { return *experiment_; }
    [[nodiscard]] const Plan& plan() const { return plan_; }

private:
    [[nodiscard]] std::optional<ProbeTerms> probe_terms() const;
    [[nodiscard]] std::function<void(const std::string&)> teller(
        const std::function<void(const Progress&)>& show) const;

    Scenario scenario_;
    const Kind& kind_;
    Place place_;
    std::unique_ptr<Experiment> experiment_;
    Host host_;
    Plan plan_;
    Spent spent_;
    std::vector<SpeedSample> speeds_;
};

}  // namespace fsshare
