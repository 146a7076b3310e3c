#pragma once

#include "fsshare/driver/listener.hpp"
#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// What is run, with the run keys of `--set`. Throws InputError.
[[nodiscard]] Scenario copy_against_original(const std::vector<std::string>& overrides);

/// The run keys of a ReadTimer, from `--set`. Throws InputError.
[[nodiscard]] Scenario keys_for_timing(const std::vector<std::string>& overrides);

/// Times reading the files as they lie against reading a fresh copy, and puts the figure and its warnings
/// into the layout. The files are only read. Throws InputError, before anything is written, if that cannot be
/// done here.
void measure_against_a_copy(Layout& layout, const Scenario& scenario, Listener& listener);

}  // namespace fsshare
