#include "run_command.hpp"

#include "fsshare/base/error.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "line_options.hpp"

namespace fsshare::cli {
namespace {

struct RunCommand : RunOptions, commands::LineOptions {
    std::optional<std::string> line;
};

Status execute(const RunCommand& command) {
    if (command.line && command.scenario)
        throw InputError("--command takes the place of a scenario, so give only one of them");
    if (command.line) {
        return run_and_report(scenario_of(*command.line, command, command, command.overrides),
                              static_cast<const RunRequest&>(command), command);
    }
    command.refuse_all();
    LoadedRun run = load_run(command);
    return run_and_report(std::move(run.scenario), std::move(run.request), command);
}

}  // namespace

LoadedRun load_run(const RunOptions& command) {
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
    return {
        .text = text, .scenario = std::move(scenario), .request = static_cast<const RunRequest&>(command)};
}

void declare_run(CLI::App& app, Command& chosen) {
    Subcommand<RunCommand> run(app, chosen, "run",
                               "Run a scenario or ask one question, store the trials and print the answer");
    declare_run_options(run);
    run.option("--command", &RunCommand::line, "COMMAND",
               "Time this line under --baseline and --variant; it works in $DIR, so use single quotes");
    declare_line_options(run);
}

}  // namespace fsshare::cli
