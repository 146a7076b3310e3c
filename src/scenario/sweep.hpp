#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "assignment.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

using Layer = std::map<std::string_view, Assignment>;

/// All that decides a table's cells.
struct Sweep {
    /// `[workload]`, then the table's own, then `--set`.
    Layer shared;
    Layer baseline;
    Layer variant;
};

/// Whether the shared value of `key` reaches either arm, itself or through a key that follows it.
[[nodiscard]] bool reaches_an_arm(const Sweep& sweep, const Schema& schema, std::string_view key);

/// May be far past any limit: ask before expanding.
[[nodiscard]] double count_cells(const Sweep& sweep, const Schema& schema);

/// Keys vary in the order of the schema, the first slowest, and the variant's own lists fastest.
[[nodiscard]] std::vector<Cell> expand(const Sweep& sweep, const Schema& schema);

}  // namespace fsshare
