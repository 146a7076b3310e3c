#include "fsshare/stats/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsshare/stats/summary.hpp"

namespace fsshare {

std::optional<double> drift_in(std::span<const double> times) {
    constexpr std::size_t fewest_rounds = 6;
    constexpr double confidence = 0.99;
    constexpr double least_factor = 1.1;
    if (times.size() < fewest_rounds) return std::nullopt;

    std::vector<double> rounds(times.size());
    std::iota(rounds.begin(), rounds.end(), 0.0);
    const Line trend = fit_line(rounds, logarithms(times));
    const double change = trend.slope * rounds.back();
    const bool sure = std::abs(trend.slope) > student_t(rounds.back() - 1, confidence) * trend.slope_error;
    return sure && std::abs(change) > std::log(least_factor) ? std::optional(std::exp(change)) : std::nullopt;
}

std::vector<double> outliers_in(std::span<const double> times) {
    constexpr std::size_t fewest_rounds = 5;
    constexpr double sigmas = 5;
    constexpr double sigma_per_median_deviation = 1.4826;
    constexpr double least_factor = 1.25;
    if (times.size() < fewest_rounds) return {};

    const std::vector<double> logs = logarithms(times);
    const double middle = median(logs);
    std::vector<double> distances;
    distances.reserve(logs.size());
    for (const double value : logs) distances.push_back(std::abs(value - middle));
    const double reach =
        std::max(std::log(least_factor), sigmas * sigma_per_median_deviation * median(distances));
    std::vector<double> factors;
    for (const double value : logs) {
        if (std::abs(value - middle) > reach) factors.push_back(std::exp(value - middle));
    }
    return factors;
}

}  // namespace fsshare
