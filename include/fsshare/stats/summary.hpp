#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fsshare {

struct Interval {
    double low;
    double high;
};

/// Cuts a row of values into consecutive groups, one for each execution. Empty means one group.
using GroupSizes = std::span<const std::size_t>;
[[nodiscard]] std::vector<std::span<const double>> groups_of(std::span<const double> values,
                                                             GroupSizes sizes);

// Each needs at least one value; the standard deviation needs two.

[[nodiscard]] double mean(std::span<const double> values);
/// Every group weighs the same.
[[nodiscard]] double geometric_mean(std::span<const double> values, GroupSizes groups = {});
[[nodiscard]] double median(std::vector<double> values);
/// Of a sample: divided by n − 1.
[[nodiscard]] double standard_deviation(std::span<const double> values);
/// Pearson's, of values that pair by position.
[[nodiscard]] double correlation(const std::vector<double>& one, const std::vector<double>& other);
[[nodiscard]] std::vector<double> logarithms(std::span<const double> values);

/// What a standard error is multiplied by for a two-sided interval.
[[nodiscard]] double student_t(double degrees_of_freedom, double confidence = 0.95);

/// That exactly so many of the trials succeed.
[[nodiscard]] double binomial_chance(std::uint64_t successes, std::uint64_t trials, double chance);

/// The least-squares line through some points.
struct Line {
    double intercept;
    double slope;
    /// The standard error; 0 for two points.
    double slope_error;
};

/// Needs two different values of x.
[[nodiscard]] Line fit_line(std::span<const double> x, std::span<const double> y);

}  // namespace fsshare
