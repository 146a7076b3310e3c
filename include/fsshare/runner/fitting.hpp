#pragma once

#include "fsshare/runner/kind.hpp"
#include "fsshare/runner/scheduler.hpp"

namespace fsshare {

/// By how much the tables' work must shrink for every execution to get its first rounds within what the
/// limits leave. It times small samples of the work, and adds what they write and read to `spent`.
[[nodiscard]] Shortening fit_to_limits(const Plan& plan, const Scenario& scenario, const Kind& kind,
                                       Experiment& experiment, Spent& spent,
                                       const std::function<void(const std::string&)>& on_step);

/// Both arms of every cell in those tables get less work. Throws InputError if one cannot.
void shorten(Scenario& scenario, const Shortening& shortening, const Kind& kind);

/// For a scenario that was shortened.
[[nodiscard]] Note note_on_shortening(const Scenario& scenario);

}  // namespace fsshare
