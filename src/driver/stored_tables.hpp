#pragma once

#include <string>
#include <vector>

#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

/// For appending to the result at `path`. If other tables of a scenario of this name made it, as an earlier
/// release shipped them, the scenario gets those tables; otherwise it stays as it is. Throws InputError if
/// one of the `overrides` contradicts them.
[[nodiscard]] Scenario with_stored_tables(Scenario scenario, const std::string& path,
                                          const std::vector<std::string>& overrides);

}  // namespace fsshare
