#include "fsshare/measure/measure.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "copy_experiment.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/driver/executions.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/scenario/load.hpp"
#include "fsshare/storage/directory_lock.hpp"

namespace fsshare {
namespace {

constexpr Bytes most_space = 400_MiB;
/// The first read of each of a sample's windows is not timed, so fewer would tell nothing.
constexpr std::uint64_t fewest_reads = 32;

/// A tree's copy is made beside it, where the tree's own hints do not reach. A file's copy is made inside.
std::optional<Bytes> extent_hint_of_a_copy(const Layout& layout) {
    const Volume& volume = layout.volumes.front();
    const auto is_file = [&layout](const std::string& root) { return layout.find_file(root) != nullptr; };
    if (!volume.kind().is(FileSystemType::has_extent_hints) || std::ranges::any_of(layout.roots, is_file))
        return std::nullopt;
    return volume.space_unit.value_or(Bytes{0});
}

OpenSample open_sample(const Sample& sample, const Layout& layout) {
    // The files, their copies, and one of those two sets again during a trial.
    require_open_files(sample.files.size() * 3, "--measure on " + counted(sample.files.size(), "file"),
                       "files");
    OpenSample open = open_files_of(sample);
    open.extent_hint = extent_hint_of_a_copy(layout);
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

MeasuredCost cost_in(const Report& report) {
    const CellReport& cell = report.tables.front().cells.front();
    MeasuredCost cost{.verdict = std::string(name_of(cell.verdict)),
                      .rounds = cell.variant.values.size(),
                      .flags = cell.flags,
                      .disk_cache = storage_of(report).disk_cache,
                      .speed_changes = storage_of(report).speed_changes};
    // Rounds are fitted to the time on purpose, and the interval shows what that cost.
    std::erase_if(cost.flags, [](const std::string& code) {
        return warning::row_of(code).says == warning::Says::limits_cut_in;
    });
    if (!cell.estimate) return cost;
    cost.ratio = cell.estimate->ratio;
    if (const std::optional<Interval>& interval = cell.estimate->interval)
        std::tie(cost.low, cost.high) = std::pair(interval->low, interval->high);
    cost.as_they_lie = Seconds(typical_value_of(cell.variant, cell));
    cost.as_a_copy = Seconds(typical_value_of(cell.baseline, cell));
    return cost;
}

void allow_only(const std::vector<std::string>& keys, const std::vector<std::string>& overrides,
                const char* who) {
    for (const std::string& set : overrides) {
        if (std::ranges::count(keys, normal_word(set.substr(0, set.find('=')))) == 0)
            throw InputError(fmt::format("--set {}: {} takes only {}", set, who, listed(keys, "and")));
    }
}

}  // namespace

Scenario keys_for_timing(const std::vector<std::string>& overrides) {
    allow_only({"disk_cache", "time_limit", "write_limit", "seed"}, overrides, "mend");
    return copy_against_original(overrides);
}

Scenario copy_against_original(const std::vector<std::string>& overrides) {
    allow_only(
        {"disk_cache", "time_limit", "write_limit", "rounds", "warmup", "precision", "threshold", "seed"},
        overrides, "--measure");
    constexpr const char* toml =
        "precision = '5%'\ntime_limit = '1min'\n[[table]]\nname = 'measured'\nmeasure = 'read'\nbaseline = "
        "{}\nvariant = {}\n";
    Scenario scenario = load_scenario({.name = "layout", .origin = "--measure", .toml = toml}, overrides,
                                      {&files::schema(), 1});
    const auto arm = [](bool copy) { return Workload{{.name = reads_the_copy, .value = copy}}; };
    scenario.defaults = {};
    scenario.tables.front().cells = {{.parameters = {}, .baseline = arm(true), .variant = arm(false)}};
    return scenario;
}

void measure_against_a_copy(Layout& layout, const Scenario& scenario, Listener& listener) {
    if (layout.volumes.size() > 1) throw InputError("--measure takes the files of one file system at a time");
    if (std::ranges::any_of(layout.files, [](const FileLayout& file) { return !file.mapped; })) {
        throw InputError(fmt::format("--measure needs to know where the files lie, and {} does not tell",
                                     layout.volumes.front().type));
    }
    const Sample sample = draw_sample(layout, Seed(scenario.seed), 1);
    if (sample.files.empty()) throw InputError("--measure has nothing to read, as no file holds any data");

    catch_stop_signals();
    OpenSample open = open_sample(sample, layout);
    const Place place(directory_for_copy(layout, *sample.files.front()));
    shrink_to_fit(open, layout, Seed(scenario.seed), place);
    if (open.omission) layout.warnings.push_back(*open.omission);
    PlannedRun planned(scenario, place.host().directory,
                       [&](const Scenario& /*scenario*/, const Place& /*same*/) {
                           return make_copy_experiment(open, place);
                       });
    const ResultHeader header = planned.begin_result({});
    const DirectoryLock lock(place.host().directory);

    const Bytes bytes = planned.plan().trials.front().cost.read;
    listener.tell(
        fmt::format("timing {}{} ({}) against a fresh copy{}", open.is_whole ? "" : "a sample of ",
                    counted(open.files.size(), "file"), rounded_size(bytes),
                    scenario.time_limit ? ", for up to " + format_duration(*scenario.time_limit) : ""));
    const auto show = [&listener](const Progress& progress) { listener.show_progress(progress); };
    planned.probe_place(show);
    const Report report = analyse(run_in_memory(planned, header, show));
    listener.end_progress();

    MeasuredCost& cost = layout.measured.emplace(cost_in(report));
    cost.files = open.files.size();
    cost.bytes = bytes;
    cost.sampled = !open.is_whole;
    for (const Note& warning : weighty_warnings(report))
        layout.warnings.push_back({.code = "measured_" + warning.code, .message = warning.message});
}

}  // namespace fsshare
