#include "bench.hpp"

#include <fcntl.h>

#include "fsshare/base/error.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/scheduling.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/runner/counter_readings.hpp"
#include "kinds.hpp"
#include "version.hpp"

namespace fsshare::cli {

File open_target(const std::string& path, const std::string& advice) {
    return blaming_input([&] { return File::open(real_path(path).value_or(path), O_RDONLY | O_DIRECTORY); },
                         advice);
}

void apply_scheduling(const Scenario& scenario) {
    if (!scenario.cpus.empty()) pin_to(scenario.cpus);
    if (scenario.realtime) become_realtime();
}

Bench::Bench(Scenario scenario, const std::string& directory)
    : scenario_(std::move(scenario)),
      directory_(open_target(uses_storage(scenario_) ? directory : "/")),
      host_(uses_storage(scenario_)
                ? describe_host(directory_)
                : Host{.directory = {}, .machine = describe_machine(), .mount = {}, .device = {}}),
      experiment_(make_experiment(scenario_, directory_, host_)) {
    catch_stop_signals();  // planning may try things on a scratch file
    plan_ = make_plan(scenario_, *experiment_);
}

std::vector<Note> Bench::begin() {
    std::vector<const Workload*> setups;
    std::vector<const Workload*> actions;
    for (const Setup& setup : plan_.setups) {
        setups.push_back(&setup.workload);
        for (const TrialId trial : setup.actions) actions.push_back(&plan_.trials[trial].workload);
    }
    return experiment_->begin(setups, actions);
}

ResultHeader Bench::begin_result(const std::optional<std::string>& label) {
    std::vector<Check> checks;
    if (uses_storage(scenario_)) checks = check_storage(directory_, host_, Seconds(0.05));
    for (Check& check : check_machine()) checks.push_back(std::move(check));
    std::vector<Note> notes = begin();
    for (Note& note : check_counters(scenario_.counters)) notes.push_back(std::move(note));
    check_room(plan_, *experiment_);
    return {.tool_version = FSSHARE_VERSION,
            .label = label.value_or(default_label(host_)),
            .started = timestamp(),
            .scenario = scenario_,
            .pairings = plan_.pairings,
            .host = host_,
            .notes = std::move(notes),
            .checks = std::move(checks)};
}

}  // namespace fsshare::cli
