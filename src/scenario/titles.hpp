#pragma once

#include <string>

#include "sweep.hpp"

namespace fsshare {

/// Where a table's shared keys come from.
struct KeySources {
    /// The table's `workload`.
    const Layer& own;
    /// The scenario's `[workload]`.
    const Layer& shared;
    const Layer& set;
};

/// Whether `--set` has replaced something that the title may speak of: a word that the table chose for
/// itself, or any value that the title spells out.
[[nodiscard]] bool is_outdated(const std::string& title, const KeySources& sources);

/// A title made of what the table compares, and so always true.
[[nodiscard]] std::string title_from_arms(const Table& table, const Schema& schema);

}  // namespace fsshare
