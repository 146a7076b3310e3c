#include "fsshare/base/error.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/driver/run.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/report/output.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct RunCommand : RunRequest {
    std::string scenario;
    std::vector<std::string> overrides;
    bool dry_run = false;
    ReportDetails details;
    Format format = Format::text;
};

Status execute(const RunCommand& command) {
    if (command.append && !command.out)
        throw InputError("--append needs --out, to name the result that it adds to");
    ProgressBar bar;
    Run run(load(find_scenario(command.scenario), command.overrides), command, bar);
    if (command.dry_run) {
        show(run.preview(), command.format);
        return Status::done;
    }
    const std::vector<Report> reports = run.execute();
    // Where the results are stored is said even if the report cannot be printed.
    const Status shown = attempt([&] {
        if (reports.size() > 1) show(compare(reports), command.format);
        if (reports.size() == 1) show(reports.front(), command.format, command.details);
    });
    return run.conclude() ? shown : Status::failed;
}

}  // namespace

void declare_run(CLI::App& app, Command& chosen) {
    Subcommand<RunCommand> run(app, chosen, "run",
                               "Run a scenario, store its trials and print its slowdown tables");
    declare_scenario(run);
    run.option("--dir", &RunCommand::directories, "DIR",
               "Where the test files go (default: the working directory); repeat it to compare disks")
        ->allow_extra_args(false);
    run.option("--label", &RunCommand::labels, "NAME",
               "What to call each disk (default: device and file system)")
        ->allow_extra_args(false);
    run.option("--out", &RunCommand::out, "PATH",
               "The result file, or a folder for several disks (default: a new file in fsshare-results/)");
    run.flag("--keep", &RunCommand::keep, "Leave the last trial's files in place, and say where");
    run.flag("--append", &RunCommand::append, "Add one execution to the result that --out names");
    declare_details(run);
    run.flag("--dry-run", &RunCommand::dry_run, "Show the cells, the bytes and the space needed, and stop");
}

}  // namespace fsshare::cli
