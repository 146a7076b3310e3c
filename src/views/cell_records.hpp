#pragma once

#include "fsshare/render/records.hpp"
#include "fsshare/stats/ratio.hpp"

namespace fsshare {

/// Adds `ratio`, `low` and `high`, each after the prefix.
void add_estimate(Fields& record, const std::string& prefix, const std::optional<RatioEstimate>& estimate);

/// All rows must have the same fields, in the same order.
[[nodiscard]] doc::Records records_from(std::vector<Fields> rows);

}  // namespace fsshare
