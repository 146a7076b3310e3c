#include "fsshare/base/error.hpp"
#include "fsshare/views/report_view.hpp"
#include "layout_output.hpp"
#include "output.hpp"
#include "stored.hpp"

namespace fsshare::cli {

Status execute(const ReportCommand& command) {
    const Stored stored = read_stored(command.path);
    if (stored.snapshot) {
        return show_layout(stored.snapshot->layout, layout_options(command, stored.snapshot->options),
                           command.format);
    }
    refuse_view_flags(command, command.path);
    if (stored.report) show(*stored.report, command.format, command.details);
    if (!stored.damaged) return Status::done;
    say(command.path + " has damaged lines, which the report leaves out");
    return Status::failed;
}

}  // namespace fsshare::cli
