#include "fsshare/layout/measure/measure.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "copy_experiment.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/storage/directory_lock.hpp"

namespace fsshare {
namespace {

constexpr Seconds time_limit{60};

/// Nothing, with the reason, for a file that cannot be read without a trace.
std::optional<File> open_untouched(const FileLayout& file, std::string& reason) {
    try {
        File opened =
            File::open(std::string(file.path), O_RDONLY | O_NOATIME | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
        if (S_ISREG(opened.status().st_mode)) return opened;
        reason = fmt::format("{} is no longer a regular file", file.path);
    } catch (const SystemError& error) {
        reason = error.number() == EPERM
                     ? fmt::format("only root and its owner can read {} without changing its access time",
                                   file.path)
                     : error.what();
    }
    return std::nullopt;
}

OpenSample open_sample(const Sample& sample, std::vector<Note>& warnings) {
    // The files, their copies, and one of those two sets again during a trial.
    require_open_files(sample.files.size() * 3, "--measure on " + counted(sample.files.size(), "file"),
                       "files");
    OpenSample open;
    std::vector<std::optional<std::size_t>> indices;
    std::string reason;
    for (const FileLayout* file : sample.files) {
        std::optional<File> opened = open_untouched(*file, reason);
        indices.push_back(opened ? std::optional(open.files.size()) : std::nullopt);
        if (opened) open.files.push_back(std::move(*opened));
    }
    if (open.files.empty()) throw InputError("--measure can read none of the files: " + reason);
    if (const std::size_t lost = sample.files.size() - open.files.size(); lost > 0) {
        warnings.push_back({.code = "measured_fewer",
                            .message = fmt::format("The measurement leaves out {}; for example, {}.",
                                                   counted(lost, "file"), reason)});
    }
    bool after_gap = false;
    for (Stretch stretch : sample.stretches) {
        const std::optional<std::size_t> index = indices[stretch.file];
        if (index) {
            stretch.file = *index;
            stretch.after_gap = stretch.after_gap || (after_gap && !open.stretches.empty());
            open.stretches.push_back(stretch);
        }
        after_gap = !index;
    }
    return open;
}

/// Where the room is checked, and where a copy goes whose own directory cannot be written.
std::string directory_for_copy(const Layout& layout, const FileLayout& first) {
    for (const std::string& root : layout.roots) {
        if (first.path != root && first.path.starts_with(root)) {
            struct stat status{};
            if (::stat(root.c_str(), &status) == 0 && S_ISDIR(status.st_mode)) return root;
        }
    }
    return std::string(directory_of(first.path));
}

Scenario copy_against_original() {
    const auto arm = [](bool copy) { return Workload{{.name = reads_the_copy, .value = copy}}; };
    return {.name = "layout",
            .title = {},
            .description = {},
            .kind = std::string(files::schema().kind),
            .rounds = 10,
            .warmup = 1,
            .threshold = 0.05,
            .seed = draw_number(),
            .defaults = {},
            .tables = {{.name = "measured",
                        .title = {},
                        .measure = files::measure::read,
                        .cells = {{.parameters = {}, .baseline = arm(true), .variant = arm(false)}}}},
            .time_limit = time_limit};
}

Report run_rounds(const Scenario& scenario, const Plan& plan, Experiment& experiment, const Place& place,
                  Listener& listener) {
    Result result;
    result.header.scenario = scenario;
    result.header.pairings = plan.pairings;
    result.header.host = place.host();
    const std::uint64_t trials = totals_of(plan, scenario).trials;
    const Stopwatch watch;
    run_plan(plan, scenario, experiment,
             {.before_step =
                  [&](Progress progress) {
                      progress.trials_planned = trials;
                      listener.show_progress(progress);
                  },
              .after_trial = [&result](const TrialRecord& record) { result.trials.push_back(record); },
              .after_inspection = [](const Inspection&) {}},
             [&watch] { return watch.elapsed(); });
    listener.end_progress();
    // Rounds are fitted to the time on purpose, so none counts as cut.
    result.executions[0] = {.beginning = {}, .ending = ExecutionEnd{}};
    return analyse(result);
}

MeasuredCost cost_of(const CellReport& cell) {
    MeasuredCost cost{.verdict = std::string(name_of(cell.verdict)),
                      .rounds = cell.variant.values.size(),
                      .flags = cell.flags};
    if (!cell.estimate) return cost;
    cost.ratio = cell.estimate->ratio;
    if (const std::optional<Interval>& interval = cell.estimate->interval)
        std::tie(cost.low, cost.high) = std::pair(interval->low, interval->high);
    cost.as_they_lie = Seconds(geometric_mean(cell.variant.values));
    cost.as_a_copy = Seconds(geometric_mean(cell.baseline.values));
    return cost;
}

}  // namespace

void measure_against_a_copy(Layout& layout, Listener& listener) {
    if (layout.volumes.size() > 1) throw InputError("--measure takes the files of one file system at a time");
    if (std::ranges::any_of(layout.files, [](const FileLayout& file) { return !file.mapped; })) {
        throw InputError(fmt::format("--measure needs to know where the files lie, and {} does not tell",
                                     layout.volumes.front().type));
    }
    const Scenario scenario = copy_against_original();
    const Sample sample = draw_sample(layout, Seed(scenario.seed));
    if (sample.files.empty()) throw InputError("--measure has nothing to read, as no file holds any data");

    catch_stop_signals();
    const OpenSample open = open_sample(sample, layout.warnings);
    const Place place(directory_for_copy(layout, *sample.files.front()));
    const std::unique_ptr<Experiment> experiment = make_copy_experiment(open, place);
    const Plan plan = make_plan(scenario, *experiment);
    check_room(plan, *experiment);
    const DirectoryLock lock(place.host().directory);

    const Bytes bytes = plan.trials.front().cost.read;
    listener.tell(fmt::format("timing {}{} ({}) against a fresh copy, for up to a minute",
                              sample.is_whole ? "" : "a sample of ", counted(open.files.size(), "file"),
                              rounded_size(bytes)));
    const Report report = run_rounds(scenario, plan, *experiment, place, listener);

    MeasuredCost& cost = layout.measured.emplace(cost_of(report.tables.front().cells.front()));
    cost.files = open.files.size();
    cost.bytes = bytes;
    cost.sampled = !sample.is_whole;
    for (const Note& warning : weighty_warnings(report))
        layout.warnings.push_back({.code = "measured_" + warning.code, .message = warning.message});
}

}  // namespace fsshare
