#pragma once

#include "fsshare/inputs/how_many.hpp"
#include "run_and_report.hpp"

namespace fsshare::cli {

/// The options of `how-many` that fsshare and fsshare-mpi share.
template <typename Options>
void declare_how_many_options(Subcommand<Options>& command) {
    command.option("DIR", &Options::places, "",
                   "Where the test files go (default: the working directory); give several to compare disks");
    command.option("--dir", &Options::directories, "DIR", "The same")->allow_extra_args(false);
    command
        .option("--work", &Options::works, "WORK",
                "read, read-small or write; may be repeated (default: all)")
        ->allow_extra_args(false);
    command
        .option("--set", &Options::overrides, "KEY=VALUE",
                "Replace a key, such as time_limit, background_readers or file_system")
        ->allow_extra_args(false);
    declare_result(command);
}

}  // namespace fsshare::cli
