#pragma once

#include "commands.hpp"
#include "fsshare/driver/run_request.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/scenario/scenario.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {

/// What every command that runs a scenario is told about its output.
struct RunOutput {
    bool dry_run = false;
    ReportDetails details;
    Format format = Format::text;
};

/// Runs it, or shows its plan, and prints the answer.
[[nodiscard]] Status run_and_report(Scenario scenario, RunRequest request, const RunOutput& output);

/// The options about the result, for `Options` that are a `RunRequest` and a `RunOutput`.
template <typename Options>
void declare_result(Subcommand<Options>& command) {
    command
        .option("--label", &Options::labels, "NAME",
                "What to call each disk (default: device and file system)")
        ->allow_extra_args(false);
    command.option(
        "--out", &Options::out, "PATH",
        "The result file, or a folder for several disks (default: a new file in fsshare-results/)");
    command.flag("--append", &Options::append, "Add one execution to the result that --out names");
    declare_details(command);
    command.flag("--dry-run", &Options::dry_run, "Show what would be done and the space needed, and stop");
}

}  // namespace fsshare::cli
