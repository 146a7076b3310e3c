#pragma once

#include <optional>
#include <span>
#include <vector>

namespace fsshare {

// Both take one arm's positive times from one execution, in order.

/// By what factor the times changed from the first round to the last, if the trend is sure and large.
[[nodiscard]] std::optional<double> drift_in(std::span<const double> times);

/// For each time that is far from the others, its factor to their median.
[[nodiscard]] std::vector<double> outliers_in(std::span<const double> times);

}  // namespace fsshare
