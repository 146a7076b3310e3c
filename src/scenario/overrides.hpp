#pragma once

#include <span>
#include <string>
#include <vector>

#include "fsshare/scenario/key.hpp"
#include "node.hpp"

namespace fsshare {

/// The arguments of `--set` as one table, with each value still as text. The last for a key wins.
[[nodiscard]] Node split_overrides(const std::vector<std::string>& arguments,
                                   const std::string& flag = "--set");

/// RoundParts the text of one of them into the value, list or range that it spells for `key`.
[[nodiscard]] Node override_value(const Key& key, const Node& override);

}  // namespace fsshare
