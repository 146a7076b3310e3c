#include "fsshare/stats/summary.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/statistics/bivariate_statistics.hpp>
#include <cmath>
#include <map>
#include <numeric>

namespace fsshare {

double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<std::span<const double>> groups_of(std::span<const double> values, GroupSizes sizes) {
    if (sizes.empty()) return {values};
    std::vector<std::span<const double>> groups;
    for (const std::size_t size : sizes) {
        groups.push_back(values.first(size));
        values = values.subspan(size);
    }
    return groups;
}

std::vector<double> logarithms(std::span<const double> values) {
    std::vector<double> logs;
    logs.reserve(values.size());
    for (const double value : values) logs.push_back(std::log(value));
    return logs;
}

double geometric_mean(std::span<const double> values, GroupSizes groups) {
    std::vector<double> means;
    for (const auto group : groups_of(values, groups)) means.push_back(mean(logarithms(group)));
    return std::exp(mean(means));
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double standard_deviation(std::span<const double> values) {
    const double middle = mean(values);
    double squares = 0;
    for (const double value : values) squares += (value - middle) * (value - middle);
    return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double correlation(const std::vector<double>& one, const std::vector<double>& other) {
    return boost::math::statistics::correlation_coefficient(one, other);
}

double student_t(double degrees_of_freedom, double confidence) {
    // A quantile is dear, and a run asks for the same few after every pair.
    static thread_local std::map<std::pair<double, double>, double> known;
    const std::pair asked(degrees_of_freedom, confidence);
    if (const auto found = known.find(asked); found != known.end()) return found->second;
    return known[asked] =
               boost::math::quantile(boost::math::students_t(degrees_of_freedom), (1 + confidence) / 2);
}

double binomial_chance(std::uint64_t successes, std::uint64_t trials, double chance) {
    return boost::math::pdf(boost::math::binomial(static_cast<double>(trials), chance),
                            static_cast<double>(successes));
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
    const double x_mean = mean(x);
    const double y_mean = mean(y);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (std::size_t point = 0; point < x.size(); ++point) {
        xx += (x[point] - x_mean) * (x[point] - x_mean);
        xy += (x[point] - x_mean) * (y[point] - y_mean);
        yy += (y[point] - y_mean) * (y[point] - y_mean);
    }
    const double slope = xy / xx;
    const double unexplained = std::max(0.0, yy - slope * xy);
    return {
        .intercept = y_mean - slope * x_mean,
        .slope = slope,
        .slope_error = x.size() > 2 ? std::sqrt(unexplained / static_cast<double>(x.size() - 2) / xx) : 0};
}

}  // namespace fsshare
