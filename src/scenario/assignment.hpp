#pragma once

#include <vector>

#include "fsshare/scenario/key.hpp"
#include "node.hpp"

namespace fsshare {

constexpr std::size_t max_cells = 10'000;

/// The checked values that one place in a scenario gives to one key.
struct Assignment {
    const Key* key;
    std::vector<Value> values;
    /// Written as a list or a range, even of one item.
    bool swept;
};

/// Reads a single value, a list or a range.
[[nodiscard]] Assignment read_assignment(const Key& key, const Node& node);

/// Refuses a list or a range.
[[nodiscard]] Value read_single(const Key& key, const Node& node);

}  // namespace fsshare
