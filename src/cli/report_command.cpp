#include "fsshare/base/error.hpp"
#include "fsshare/os/input.hpp"
#include "fsshare/runner/result_file.hpp"
#include "fsshare/views/report_view.hpp"
#include "layout_output.hpp"
#include "terminal.hpp"

namespace fsshare::cli {
namespace {

/// A snapshot that a tool has re-sorted names its format only after all its files.
bool is_snapshot(std::string_view head) {
    const std::size_t key = head.find("\"format\"");
    if (key == std::string_view::npos) return head.starts_with('{');
    const std::string_view value = head.substr(std::min(head.size(), head.find('"', head.find(':', key))));
    return value.starts_with("\"" + std::string(layout_format) + "\"");
}

}  // namespace

Status execute(const ReportCommand& command) {
    Input input(command.path);
    if (is_snapshot(input.head())) {
        const Snapshot snapshot = read_snapshot(input);
        return show_layout(snapshot.layout, layout_options(command, snapshot.options), command.format);
    }
    const Result result = read_result(input);
    if (command.top || command.seek || command.speed || command.extents || command.map) {
        throw InputError(
            command.path +
            " is the result of a run; --top, --seek, --speed, --extents and --map are for snapshots");
    }
    show(analyse(result), command.format, command.latency);
    if (result.damaged_lines.empty()) return Status::done;
    say(command.path + " has damaged lines, which the report leaves out");
    return Status::failed;
}

}  // namespace fsshare::cli
