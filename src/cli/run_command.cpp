#include "fsshare/base/error.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/driver/run.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/report/output.hpp"
#include "output.hpp"
#include "progress_bar.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct RunCommand : RunRequest, TableChoice {
    std::optional<std::string> scenario;
    bool dry_run = false;
    ReportDetails details;
    Format format = Format::text;
};

Status execute(const RunCommand& command) {
    if (command.append && !command.out)
        throw InputError("--append needs --out, to name the result that it adds to");
    if (!command.scenario && command.variant.empty() && command.baseline.empty()) {
        throw InputError(
            "run needs a scenario, as in `fsshare run interleave-32k`, or a question, as in `fsshare run "
            "--variant read=interleaved`");
    }
    const ScenarioText text = command.scenario
                                  ? find_scenario(*command.scenario)
                                  : ScenarioText{.name = "custom", .origin = "the command line", .toml = ""};
    Scenario scenario = load(text, command.overrides, command);
    check_details(command.details, kind_of(scenario).rules, false, scenario.name);
    RunRequest request = static_cast<const RunRequest&>(command);
    request.may_take_stored_tables = is_shipped(text) && command.names.empty() && command.variant.empty();

    ProgressBar bar;
    Run run(std::move(scenario), std::move(request), bar);
    if (command.dry_run) {
        show(run.preview(), command.format);
        return Status::done;
    }
    const std::vector<Report> reports = run.execute();
    const std::vector<std::string> stored = run.stored_paths();
    const ReportDetails details =
        for_output(command.details, stored.size() == reports.size() ? stored : std::vector<std::string>());
    // Where the results are stored is said even if the report cannot be printed.
    const Status shown = attempt([&] {
        if (reports.size() > 1) show(compare(reports), command.format, details);
        if (reports.size() == 1) show(reports.front(), command.format, details);
    });
    return run.conclude() ? shown : Status::failed;
}

}  // namespace

void declare_run(CLI::App& app, Command& chosen) {
    Subcommand<RunCommand> run(app, chosen, "run",
                               "Run a scenario or ask one question, store the trials and print the answer");
    declare_scenario(run);
    run.option("--table", &RunCommand::names, "NAME", "Run only this table of the scenario; may be repeated")
        ->allow_extra_args(false);
    run.option("--variant", &RunCommand::variant, "KEY=VALUE",
               "Ask one question instead: how long does the work take with this key?")
        ->allow_extra_args(false);
    run.option("--baseline", &RunCommand::baseline, "KEY=VALUE",
               "What the variant is compared with (default: the workload as it is)")
        ->allow_extra_args(false);
    run.option("--measure", &RunCommand::measure, "PHASE",
               "What that question times: read, write or write_calls (default: read)");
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
