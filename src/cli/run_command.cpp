#include "fsshare/base/error.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "run_and_report.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct RunCommand : RunRequest, TableChoice, RunOutput {
    std::optional<std::string> scenario;
    bool allow_commands = false;
};

Status execute(const RunCommand& command) {
    if (!command.scenario && command.variant.empty() && command.baseline.empty()) {
        throw InputError(
            "run needs a scenario, as in `fsshare run interleave-32k`, or a question, as in `fsshare run "
            "--variant read=interleaved`");
    }
    const ScenarioText text = command.scenario
                                  ? find_scenario(*command.scenario)
                                  : ScenarioText{.name = "custom", .origin = "the command line", .toml = ""};
    Scenario scenario = load(text, command.overrides, command);
    if (kind_of(scenario).commands_in != nullptr && text.is_file && !command.allow_commands &&
        !command.dry_run) {
        throw InputError(text.origin +
                         " runs commands, with all your rights. Read them with --dry-run, and add "
                         "--allow-commands if you trust them");
    }
    RunRequest request = static_cast<const RunRequest&>(command);
    request.may_take_stored_tables = is_shipped(text) && command.names.empty() && command.variant.empty();

    return run_and_report(std::move(scenario), std::move(request), command);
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
    declare_result(run);
    run.flag("--keep", &RunCommand::keep, "Leave the last trial's files in place, and say where");
    run.flag("--allow-commands", &RunCommand::allow_commands, "Let a scenario file run the commands in it");
}

}  // namespace fsshare::cli
