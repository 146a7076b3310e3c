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
constexpr Bytes most_space = 400_MiB;
/// The first read of each of a sample's windows is not timed, so fewer would tell nothing.
constexpr std::uint64_t fewest_reads = 32;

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

/// A tree's copy is made beside it, where the tree's own hints do not reach. A file's copy is made inside.
std::optional<Bytes> extent_hint_of_a_copy(const Layout& layout) {
    const Volume& volume = layout.volumes.front();
    const auto is_file = [&layout](const std::string& root) { return layout.find_file(root) != nullptr; };
    if (volume.type != "xfs" || std::ranges::any_of(layout.roots, is_file)) return std::nullopt;
    return volume.space_unit.value_or(Bytes{0});
}

OpenSample open_sample(const Sample& sample, const Layout& layout) {
    // The files, their copies, and one of those two sets again during a trial.
    require_open_files(sample.files.size() * 3, "--measure on " + counted(sample.files.size(), "file"),
                       "files");
    OpenSample open{.files = {},
                    .stretches = {},
                    .is_whole = sample.is_whole,
                    .extent_hint = extent_hint_of_a_copy(layout)};
    std::vector<std::optional<std::size_t>> indices;
    std::string reason;
    for (const FileLayout* file : sample.files) {
        std::optional<File> opened = open_untouched(*file, reason);
        indices.push_back(opened ? std::optional(open.files.size()) : std::nullopt);
        if (opened) open.files.push_back(std::move(*opened));
    }
    if (open.files.empty()) throw InputError("--measure can read none of the files: " + reason);
    if (const std::size_t lost = sample.files.size() - open.files.size(); lost > 0) {
        open.omission = {.code = "measured_fewer",
                         .message = fmt::format("The measurement leaves out {}; for example, {}.",
                                                counted(lost, "file"), reason)};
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

std::uint64_t reads_in(const Sample& sample) {
    std::uint64_t reads = 0;
    for (const Stretch& stretch : sample.stretches) reads += units_covering(stretch.size, call_size);
    return reads;
}

/// Where every new file gets much space, however small it is, only a smaller sample fits.
void shrink_to_fit(OpenSample& open, const Layout& layout, Seed seed, const Place& place) {
    double share = 1;
    while (space_for_copy(open, place) > most_space) {
        share *= 0.75;
        const Sample smaller = draw_sample(layout, seed, share);
        if (reads_in(smaller) < fewest_reads) {
            throw InputError(fmt::format(
                "--measure takes at most {} for its copy, but new files in {} get so much space that even a "
                "small sample needs {}",
                exact_size(most_space), place.directory().name(), rounded_size(space_for_copy(open, place))));
        }
        open.files.clear();
        open = open_sample(smaller, layout);
    }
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
    const Sample sample = draw_sample(layout, Seed(scenario.seed), 1);
    if (sample.files.empty()) throw InputError("--measure has nothing to read, as no file holds any data");

    catch_stop_signals();
    OpenSample open = open_sample(sample, layout);
    const Place place(directory_for_copy(layout, *sample.files.front()));
    shrink_to_fit(open, layout, Seed(scenario.seed), place);
    if (open.omission) layout.warnings.push_back(*open.omission);
    const std::unique_ptr<Experiment> experiment = make_copy_experiment(open, place);
    const Plan plan = make_plan(scenario, *experiment);
    check_room(plan, *experiment);
    const DirectoryLock lock(place.host().directory);

    const Bytes bytes = plan.trials.front().cost.read;
    listener.tell(fmt::format("timing {}{} ({}) against a fresh copy, for up to a minute",
                              open.is_whole ? "" : "a sample of ", counted(open.files.size(), "file"),
                              rounded_size(bytes)));
    const Report report = run_rounds(scenario, plan, *experiment, place, listener);

    MeasuredCost& cost = layout.measured.emplace(cost_of(report.tables.front().cells.front()));
    cost.files = open.files.size();
    cost.bytes = bytes;
    cost.sampled = !open.is_whole;
    for (const Note& warning : weighty_warnings(report))
        layout.warnings.push_back({.code = "measured_" + warning.code, .message = warning.message});
}

}  // namespace fsshare
