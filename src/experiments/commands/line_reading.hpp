#pragma once

#include "fsshare/scenario/scenario.hpp"

// What can be told from a user's line without running it.

namespace fsshare::commands {

[[nodiscard]] bool runs_program(std::string_view line, std::string_view program);

/// Whether the line uses that variable, or names a script, a job file or an exported function that does.
[[nodiscard]] bool passes_on_variable(const std::string& line, const std::string& name);

/// Throws InputError if the lines look as if the user's own shell had replaced `$DIR` by nothing. They would
/// then work in the user's folders.
void check_use_of_dir(const Fields& workload);

/// For lines without a folder of their own: throws InputError if one uses `$DIR` or `$HERE`, and nothing sets
/// it.
void check_needs_no_dir(const Fields& workload);

/// Only `$DIR` and `$SCRATCH` lead lines to the directory of a run. Throws InputError without either.
void check_depends_on_directory(const Scenario& scenario);

}  // namespace fsshare::commands
