#include <fmt/format.h>

#include "flag_values.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/measure/measure.hpp"
#include "fsshare/mend/output.hpp"
#include "fsshare/os/signals.hpp"
#include "layout_output.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct MendCommand : ViewFlags {
    std::vector<std::string> paths;
    bool dry_run = false;
    bool no_measure = false;
    bool unshare = false;
    bool copy = false;
    std::optional<std::string> rate;
    std::vector<std::string> overrides;
};

mend::Options mend_options(const MendCommand& command) {
    mend::Options options{.model = layout_options(command).model,
                          .dry_run = command.dry_run,
                          .unshare = command.unshare,
                          .copy = command.copy};
    if (command.rate) options.rate = rate_of("--rate", *command.rate);
    Scenario timing = keys_for_timing(command.overrides);
    if (!command.no_measure && !command.dry_run) options.timing = std::move(timing);
    return options;
}

void print_account(const mend::Account& account, Format format, const Layout* before) {
    if (format == Format::json) {
        write_json(account, print);
    } else if (format == Format::csv) {
        write_csv(records_of(account), print);
    } else {
        print_document(document_of(account, before), format);
    }
    if (format != Format::text) repeat_warnings(account.warnings);
}

Status execute(const MendCommand& command) {
    const mend::Options options = mend_options(command);
    const Exclusions exclusions(command.exclude);
    ProgressBar bar;
    bar.show_progress({.step = "looking where the files lie"});
    Layout layout = scan_paths(command.paths, {.sync = true, .free_space = false, .exclusions = exclusions});
    if (layout.volumes.empty() && !layout.skipped.empty()) {
        throw InputError(
            fmt::format("cannot mend {}: {}", layout.skipped.front().path, layout.skipped.front().reason));
    }
    warn_if_nothing_is_excluded(layout, exclusions);
    // The paths and the old extents stay in the layout's arenas.
    std::optional<Layout> before;
    if (command.format == Format::html) {
        before = Layout{
            .source = layout.source, .roots = layout.roots, .volumes = layout.volumes, .files = layout.files};
    }

    catch_stop_signals();
    const mend::Account account = mend::mend_files(layout, options, bar);
    print_account(account, command.format, before ? &*before : nullptr);
    const std::uint64_t failed = account.count(mend::Outcome::failed) + layout.skipped.size();
    if (failed == 0) return Status::done;
    say(fmt::format("{} could not be read or mended; the report says why", counted(failed, "path")));
    return Status::failed;
}

}  // namespace

void declare_mend(CLI::App& app, Command& chosen) {
    Subcommand<MendCommand> mend(
        app, chosen, "mend",
        "Move the blocks of files that are in pieces or lie scattered, and measure the gain");
    mend.option("PATH", &MendCommand::paths, "", "Files and directories; they can stay in use")->required();
    mend.flag("--dry-run", &MendCommand::dry_run, "Say what would be moved, and move nothing");
    mend.flag("--no-measure", &MendCommand::no_measure, "Do not time reading the files before and after");
    mend.flag("--unshare", &MendCommand::unshare,
              "Also move blocks that a snapshot or reflink shares, which takes space");
    mend.flag("--copy", &MendCommand::copy,
              "Replace a file that the kernel cannot move by a checked copy; needs root");
    mend.option("--rate", &MendCommand::rate, "RATE",
                "The most to move in a second, such as 20MiB; it does not slow the measuring");
    mend.option("--set", &MendCommand::overrides, "KEY=VALUE",
                "Replace a run key of the measuring, such as disk_cache or time_limit")
        ->allow_extra_args(false);
    declare_selection_and_model(mend);
}

}  // namespace fsshare::cli
