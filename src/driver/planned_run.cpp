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
#include "fsshare/runner/fitting.hpp"

namespace fsshare {

void apply_scheduling(const Scenario& scenario) {
    if (!scenario.cpus.empty()) pin_to(scenario.cpus);
    if (scenario.realtime) become_realtime();
}

std::vector<SpeedSample> gauges_of(const Probe& found) {
    std::vector<SpeedSample> gauges;
    Bytes written;
    for (const auto& [after, time, bytes] : found.writes) {
        if (bytes == gauge_size) {
            gauges.push_back({.phase = Phase::write,
                              .after = after,
                              .after_bytes = written,
                              .time = time,
                              .bytes = bytes});
        }
        written += bytes;
    }
    return gauges;
}

Bytes written_by(const Probe& found) {
    Bytes written;
    for (const ProbeWrite& write : found.writes) written += write.bytes;
    return written;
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

std::optional<ProbeTerms> PlannedRun::probe_terms() const {
    const auto reads_cold = [](const auto& work) { return work.cost.cold != Cold::nothing; };
    if (scenario_.disk_cache == Bytes{0} || (host_.mount && host_.mount->in_memory) ||
        (std::ranges::none_of(plan_.trials, reads_cold) && std::ranges::none_of(plan_.setups, reads_cold)))
        return std::nullopt;
    return ProbeTerms{.cache = scenario_.disk_cache,
                      .time_limit = scenario_.time_limit,
                      .write_limit = scenario_.write_limit,
                      .space_needed = totals_of(plan_, scenario_).space,
                      .pushes = pushes_for(plan_, scenario_,
                                           static_cast<double>(std::min<std::int64_t>(scenario_.rounds, 2))),
                      .among_users_files = std::ranges::none_of(plan_.setups, [](const Setup& setup) {
                          return setup.is_read_cold || setup.cost.space > Bytes{0};
                      })};
}

std::optional<ProbeCost> PlannedRun::cost_of_probe() const {
    const std::optional<ProbeTerms> terms = probe_terms();
    return terms ? std::optional(fsshare::cost_of_probe(place_, *terms)) : std::nullopt;
}

std::function<void(const std::string&)> PlannedRun::teller(
    const std::function<void(const Progress&)>& show) const {
    return [this, show, watch = Stopwatch()](const std::string& step) {
        Progress progress{
            .spent = {.time = spent_.time + watch.elapsed(), .written = spent_.written, .read = spent_.read},
            .at_most = true,
            .step = step};
        if (scenario_.time_limit)
            progress.left = std::max(Seconds{}, *scenario_.time_limit - progress.spent.time);
        show(progress);
    };
}

void PlannedRun::probe_place(const std::function<void(const Progress&)>& show) {
    const std::optional<ProbeTerms> terms = probe_terms();
    if (!terms) return;
    const Stopwatch watch;
    const Probe found = probe(place_, *terms, teller(show));
    experiment_->cold_start = found.cold_start;
    speeds_ = gauges_of(found);
    spent_.written += written_by(found);
    spent_.read += found.read;
    spent_.time += watch.elapsed();
}

void PlannedRun::go_on_from(std::shared_ptr<ColdStart> cold_start, const Spent& spent) {
    experiment_->cold_start = std::move(cold_start);
    spent_ = spent;
}

Shortening PlannedRun::fit(const std::function<void(const Progress&)>& show) {
    const Stopwatch watch;
    Shortening shortening = fit_to_limits(plan_, scenario_, kind_, *experiment_, spent_, teller(show));
    spent_.time += watch.elapsed();
    return shortening;
}

void PlannedRun::shorten(const Shortening& shortening, ResultHeader& header) {
    if (shortening.empty()) return;
    fsshare::shorten(scenario_, shortening, kind_);
    plan_ = make_plan(scenario_, *experiment_);
    header.scenario = scenario_;
    header.pairings = plan_.pairings;
    header.notes.push_back(note_on_shortening(scenario_));
}

}  // namespace fsshare
