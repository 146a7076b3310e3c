#include "commands.hpp"
#include "fsshare/runner/result_file.hpp"
#include "fsshare/views/report_view.hpp"
#include "terminal.hpp"

namespace fsshare::cli {

Status execute(const ReportOptions& options) {
    const Result result = read_result(options.path);
    show(analyse(result), options.format);
    if (result.damaged_lines.empty()) return Status::done;
    say(options.path + " has damaged lines, which the report leaves out");
    return Status::failed;
}

}  // namespace fsshare::cli
