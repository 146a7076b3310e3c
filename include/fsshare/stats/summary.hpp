#pragma once

#include <span>
#include <vector>

// Each needs at least one value; the standard deviation needs two.

namespace fsshare {

[[nodiscard]] double mean(std::span<const double> values);
[[nodiscard]] double geometric_mean(std::span<const double> values);
[[nodiscard]] double median(std::vector<double> values);

/// Of a sample: divided by n − 1.
[[nodiscard]] double standard_deviation(std::span<const double> values);

/// What a standard error is multiplied by for a two-sided 95% interval.
[[nodiscard]] double student_t_95(double degrees_of_freedom);

}  // namespace fsshare
