#include "fsshare/driver/planned_run.hpp"

#include <fcntl.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/version.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/scheduling.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/runner/counter_readings.hpp"

namespace fsshare {

void apply_scheduling(const Scenario& scenario) {
    if (!scenario.cpus.empty()) pin_to(scenario.cpus);
    if (scenario.realtime) become_realtime();
}

PlannedRun::PlannedRun(Scenario scenario, const std::string& directory, const ExperimentMaker& instead)
    : scenario_(std::move(scenario)),
      kind_(kind_of(scenario_)),
      place_(kind_.uses_storage ? Place(directory) : Place()),
      experiment_((instead ? instead : kind_.make_experiment)(scenario_, place_)),
      host_(place_.host()) {
    host_.clients = experiment_->client_hosts();
    catch_stop_signals();  // planning may try things on a scratch file
    plan_ = make_plan(scenario_, *experiment_);
}

std::vector<Note> PlannedRun::begin() {
    std::vector<const Workload*> setups;
    std::vector<const Workload*> actions;
    for (const Setup& setup : plan_.setups) {
        setups.push_back(&setup.workload);
        for (const TrialId trial : setup.actions) actions.push_back(&plan_.trials[trial].workload);
    }
    return experiment_->begin(setups, actions);
}

ResultHeader PlannedRun::begin_result(const std::optional<std::string>& label) {
    if (const std::size_t counters = scenario_.counters.size(); counters > 0) {
        require_open_files(counters, counted(counters, "counter"), "counters");
    }
    std::vector<Check> checks;
    if (kind_.uses_storage) checks = check_storage(directory(), host(), Seconds(0.05));
    for (Check& check : check_machine()) checks.push_back(std::move(check));
    std::vector<Note> notes = begin();
    for (Note& note : check_counters(scenario_.counters)) notes.push_back(std::move(note));
    check_room(plan_, *experiment_);
    return {.tool_version = tool_version(),
            .label = label.value_or(experiment_->label_on(host())),
            .started = timestamp(),
            .scenario = scenario_,
            .pairings = plan_.pairings,
            .host = host(),
            .notes = std::move(notes),
            .checks = std::move(checks)};
}

}  // namespace fsshare
