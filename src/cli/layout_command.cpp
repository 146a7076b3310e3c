#include <fmt/format.h>
#include "flag_values.hpp"

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/layout/reserve.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/measure/measure.hpp"
#include "fsshare/os/new_file.hpp"
#include "fsshare/os/signals.hpp"
#include "layout_output.hpp"
#include "progress_bar.hpp"
#include "subcommand.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

struct LayoutCommand : ViewFlags {
    std::vector<std::string> paths;
    bool image = false;
    std::optional<std::string> partition;
    bool sync = false;
    bool measure = false;
    std::vector<std::string> overrides;
    bool no_free_space = false;
    std::optional<std::string> out;
    std::optional<std::string> fail_above;
};

Layout scan(const LayoutCommand& command) {
    const Exclusions exclusions(command.exclude);
    if (!command.image) {
        if (command.partition) throw InputError("--partition goes with --image");
        return scan_paths(command.paths, {.sync = command.sync || command.measure,
                                          .free_space = !command.no_free_space,
                                          .exclusions = exclusions});
    }
    if (command.measure)
        throw InputError("--measure reads and copies files, so mount the image and scan its mount point");
    if (command.paths.size() > 1) throw InputError("--image takes one image at a time");
    if (command.sync) {
        throw InputError("--sync places the data of a mounted file system, so it does not go with --image");
    }
    if (command.no_free_space) {
        throw InputError("--no-free-space is for mounted file systems, not for --image");
    }
    std::optional<int> partition;
    if (command.partition) {
        partition = static_cast<int>(count_of("--partition", *command.partition, 1, 65'535));
    }
    return scan_image(command.paths.front(), partition, exclusions);
}

Status execute(const LayoutCommand& command) {
    const LayoutOptions options = layout_options(command);
    const std::optional<std::uint64_t> limit = fragment_limit(command.fail_above);
    // The file is made only after the scan, which might otherwise find it.
    if (command.out) check_new_file(*command.out);
    if (!command.measure && !command.overrides.empty()) throw InputError("--set goes with --measure");
    const std::optional<Scenario> measuring =
        command.measure ? std::optional(copy_against_original(command.overrides)) : std::nullopt;
    keep_freed_memory();
    Layout layout = scan(command);
    warn_if_nothing_is_excluded(layout, Exclusions(command.exclude));
    if (measuring && !layout.volumes.empty()) {
        ProgressBar bar;
        measure_against_a_copy(layout, *measuring, bar);
    }
    if (const std::optional<MeasuredCost>& measured = layout.measured;
        measured && measured->ratio && command.format == Format::csv) {
        say(fmt::format("measured: the files take {}× as long to read as a fresh copy",
                        format_ratio(*measured->ratio)));
    }

    Status stored = Status::done;
    if (command.out && !layout.volumes.empty()) {
        stored = attempt([&, &path = *command.out] { store_snapshot(layout, options, path); });
    }
    stop_if_asked();
    const Status shown = show_layout(layout, options, command.format, limit);
    return shown == Status::done ? stored : shown;
}

}  // namespace

void declare_layout(CLI::App& app, Command& chosen) {
    Subcommand<LayoutCommand> layout(app, chosen, "layout",
                                     "Show which files are in pieces, next to what, and at what cost");
    layout
        .option("PATH", &LayoutCommand::paths, "",
                "Files and directories, or with --image one image or device")
        ->required();
    layout.flag("--image", &LayoutCommand::image,
                "Look inside an ext2, ext3 or ext4 image or unmounted device");
    layout.option("--partition", &LayoutCommand::partition, "N",
                  "Which one, if the image has several ext partitions");
    layout.flag("--sync", &LayoutCommand::sync, "Place data that still waits in memory first");
    layout.flag("--no-free-space", &LayoutCommand::no_free_space,
                "Skip a mounted file system's free runs; slow on a large disk");
    layout.flag("--measure", &LayoutCommand::measure,
                "Time reading the files against reading a fresh copy; they are only read");
    layout
        .option("--set", &LayoutCommand::overrides, "KEY=VALUE",
                "Replace a run key of --measure, such as disk_cache or time_limit")
        ->allow_extra_args(false);
    declare_view(layout, true);
    layout.option("--out", &LayoutCommand::out, "FILE", "Store a snapshot for `report` and `compare`");
    layout.option("--fail-above", &LayoutCommand::fail_above, "FRAGMENTS",
                  "Exit with status 3 if a file has more");
}

}  // namespace fsshare::cli
