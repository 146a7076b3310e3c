#include "fsshare/base/error.hpp"
#include "fsshare/layout/reserve.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/foreground.hpp"
#include "fsshare/os/signals.hpp"
#include "layout_output.hpp"
#include "subcommand.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

struct WatchCommand : ViewFlags {
    std::string directory;
    std::vector<std::string> command;
    std::optional<std::string> fail_above;
};

Status execute(const WatchCommand& command) {
    if (command.command.empty()) throw InputError(watch_usage);
    const LayoutOptions options = layout_options(command);
    const std::optional<std::uint64_t> limit = fragment_limit(command.fail_above);
    blaming_input([&] { return File::open(command.directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW); },
                  "watch takes a directory, and follows no link unless it ends in /");

    keep_freed_memory();
    // The first look syncs too, or data that was merely waiting would seem to be the command's work.
    ScanOptions look{.sync = true, .free_space = false, .exclusions = Exclusions(command.exclude)};
    const Layout before = scan_paths({command.directory}, look);
    const ForegroundEnd end = run_in_foreground(command.command);
    look.earlier = &before;
    const Layout after = scan_paths({command.directory}, look);

    Status status = Status::done;
    if (attempt([&] { status = show_diff(before, after, options, command.format, limit); }) != Status::done) {
        status = Status::failed;
    }
    if (end.our_signal) die_of(*end.our_signal);
    return end.status != 0 ? static_cast<Status>(end.status) : status;
}

}  // namespace

void declare_watch(CLI::App& app, Command& chosen, const std::vector<std::string>& command) {
    Subcommand<WatchCommand> watch(
        app, chosen, "watch", "Run a command and show the fragments that it left: watch DIR -- COMMAND...");
    watch.option("DIR", &WatchCommand::directory, "", "The directory to look at, before and after")
        ->required();
    declare_view(watch, false);
    watch.option("--fail-above", &WatchCommand::fail_above, "FRAGMENTS",
                 "Exit with status 3 if an added or changed file has more");
    watch.options().command = command;
}

}  // namespace fsshare::cli
