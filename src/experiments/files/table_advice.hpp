#pragma once

#include <string>

#include "fsshare/report/cell_selection.hpp"

namespace fsshare::files {

/// What to do about a table in which some cells differ. Empty if nothing is known to help.
[[nodiscard]] std::string advice_for(const Cells& cells, const Host& host);

}  // namespace fsshare::files
