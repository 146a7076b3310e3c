#pragma once

#include "fsshare/experiments/commands/together.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {

/// For `Options` that are `LineOptions`.
template <typename Options>
void declare_line_options(Subcommand<Options>& command) {
    command
        .option("--cold", &Options::cold, "PATH",
                "Take these files out of the caches before each start; may be repeated")
        ->allow_extra_args(false);
    command.option("--prepare", &Options::prepare, "COMMAND", "Run this before each start, untimed");
    command
        .option("--higher", &Options::higher, "NAME=REGEX",
                "Compare a figure that the first command prints, of which more is better; may be repeated")
        ->allow_extra_args(false);
    command.option("--lower", &Options::lower, "NAME=REGEX", "The same for one of which less is better")
        ->allow_extra_args(false);
    command.option("--server", &Options::server, "COMMAND",
                   "Start this before the rounds, count its work, and stop it after them");
    command.option("--ready", &Options::ready, "COMMAND", "Timing begins once this has ended with status 0");
    command.option("--shell", &Options::shell, "PATH",
                   "What runs the lines (default: bash, or sh without it)");
}

}  // namespace fsshare::cli
