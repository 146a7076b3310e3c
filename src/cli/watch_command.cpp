#include "fsshare/base/error.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/os/child.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/signals.hpp"
#include "layout_output.hpp"
#include "terminal.hpp"

namespace fsshare::cli {

Status execute(const WatchCommand& command) {
    if (command.command.empty()) throw InputError(watch_usage);
    const LayoutOptions options = layout_options(command);
    const std::optional<std::uint64_t> limit = fragment_limit(command.fail_above);
    blaming_input([&] { return File::open(command.directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW); },
                  "watch takes a directory, and follows no link unless it ends in /");

    // The first look syncs too, or data that was merely waiting would seem to be the command's work.
    const ScanOptions look{.sync = true, .free_space = false};
    const Layout before = scan_paths({command.directory}, look);
    const ChildEnd end = run_child(command.command);
    const Layout after = scan_paths({command.directory}, look);

    Status status = Status::done;
    if (attempt([&] { status = show_diff(before, after, options, command.format, limit); }) != Status::done) {
        status = Status::failed;
    }
    if (end.our_signal) die_of(*end.our_signal);
    return end.status != 0 ? static_cast<Status>(end.status) : status;
}

}  // namespace fsshare::cli
