#include "fsshare/experiments/commands/together.hpp"
#include "line_options.hpp"
#include "run_and_report.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct TogetherCommand : RunRequest, commands::TogetherRequest, RunOutput {
    std::vector<std::string> overrides;

    std::optional<std::string> directory;
};

Status execute(const TogetherCommand& command) {
    RunRequest request = static_cast<const RunRequest&>(command);
    request.directories = {command.directory.value_or(directory_to_watch(command))};
    return run_and_report(scenario_of(command, command.overrides), std::move(request), command);
}

}  // namespace

void declare_together(CLI::App& app, Command& chosen) {
    Subcommand<TogetherCommand> together(
        app, chosen, "together", "Time real commands alone and together, and say why they slow each other");
    together
        .option("COMMAND", &TogetherCommand::commands, "",
                "A line for the shell, in single quotes; each is timed")
        ->required();
    together
        .option("--beside", &TogetherCommand::beside, "COMMAND",
                "Company that runs throughout and is not timed; may be repeated")
        ->allow_extra_args(false);
    declare_line_options(together);
    together.flag("--remedies", &TogetherCommand::remedies,
                  "Also measure ionice, nice and a bandwidth limit");
    together.option(
        "--dir", &TogetherCommand::directory, "DIR",
        "A directory on the disk to watch (default: that of the first --cold, or the working one)");
    together
        .option("--set", &TogetherCommand::overrides, "KEY=VALUE",
                "Replace a key, such as rounds, time_limit or timeout (default: 10min for a command)")
        ->allow_extra_args(false);
    declare_result(together);
}

}  // namespace fsshare::cli
