#pragma once

#include "fsshare/scenario/scenario.hpp"

namespace fsshare::commands {

/// Adds a table for each of the first command's own figures, and one that pairs each remedy with no remedy.
/// Throws InputError.
void add_derived_tables(Scenario& scenario);

/// Whether the arms differ only in that the variant has a remedy.
[[nodiscard]] bool is_remedy_against_none(const Workload& baseline, const Workload& variant);

}  // namespace fsshare::commands
