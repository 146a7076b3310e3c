#include <unistd.h>

#include "flag_values.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/views/layout_view.hpp"
#include "layout_output.hpp"
#include "result_path.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

/// Whole or not at all.
void store_snapshot(const Layout& layout, const LayoutOptions& options, const std::string& path) {
    const LayoutReport report = analyse(layout, options);
    catch_stop_signals();
    const File file = File::open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    try {
        const auto write = [&file](std::string_view text) {
            stop_if_asked();
            file.write(text);
        };
        write_json(report, write, true);
        file.sync();
    } catch (...) {
        ::unlink(path.c_str());
        throw;
    }
}

Layout scan(const ScanCommand& command) {
    if (!command.image) {
        if (command.partition) throw InputError("--partition goes with --image");
        return scan_paths(command.paths, {.sync = command.sync, .free_space = !command.no_free_space});
    }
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
    return scan_image(command.paths.front(), partition);
}

}  // namespace

Status execute(const ScanCommand& command) {
    const LayoutOptions options = layout_options(command);
    const std::optional<std::uint64_t> limit = fragment_limit(command.fail_above);
    // The file is made only after the scan, which might otherwise find it.
    if (command.out) check_new_file(*command.out);
    const Layout layout = scan(command);

    Status stored = Status::done;
    if (command.out && !layout.volumes.empty()) {
        stored = attempt([&, &path = *command.out] { store_snapshot(layout, options, path); });
    }
    stop_if_asked();
    const Status shown = show_layout(layout, options, command.format, limit);
    return shown == Status::done ? stored : shown;
}

}  // namespace fsshare::cli
