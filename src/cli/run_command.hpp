#pragma once

#include <optional>
#include <string>

#include "fsshare/scenario/load.hpp"
#include "run_and_report.hpp"

namespace fsshare::cli {

/// The options of `run`, which fsshare and fsshare-mpi share.
struct RunOptions : RunRequest, TableChoice, RunOutput {
    std::vector<std::string> overrides;
    std::optional<std::string> scenario;
    bool allow_commands = false;
};

struct LoadedRun {
    ScenarioText text;
    Scenario scenario;
    RunRequest request;
};

/// Throws InputError.
[[nodiscard]] LoadedRun load_run(const RunOptions& command);

template <typename Options>
void declare_run_options(Subcommand<Options>& run) {
    declare_scenario(run);
    run.option("--table", &Options::names, "NAME", "Run only this table of the scenario; may be repeated")
        ->allow_extra_args(false);
    run.option("--variant", &Options::variant, "KEY=VALUE",
               "Ask one question instead: how long does the work take with this key?")
        ->allow_extra_args(false);
    run.option("--baseline", &Options::baseline, "KEY=VALUE",
               "What the variant is compared with (default: the workload as it is)")
        ->allow_extra_args(false);
    run.option("--measure", &Options::measure, "PHASE",
               "What that question times: read, write or write_calls (default: read)");
    run.option("--dir", &Options::directories, "DIR",
               "Where the test files go (default: the working directory); repeat it to compare disks")
        ->allow_extra_args(false);
    declare_result(run);
    run.flag("--keep", &Options::keep, "Leave the last trial's files in place, and say where");
    run.flag("--allow-commands", &Options::allow_commands, "Let a scenario file run the commands in it");
}

}  // namespace fsshare::cli
