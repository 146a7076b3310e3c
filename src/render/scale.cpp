#include "scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fsshare::markup {
namespace {

constexpr std::size_t most_ticks = 6;
/// Beyond that, the arithmetic of ticks would overflow.
constexpr double largest = 1e100;

std::vector<double> even_steps(double low, double high) {
    const double rough = (high - low) / (most_ticks - 1);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    double step = decade * 10;
    for (const double factor : {5.0, 2.0, 1.0}) {
        if (decade * factor >= rough) step = decade * factor;
    }
    std::vector<double> values;
    for (std::size_t count = 0; count < most_ticks; ++count) {
        values.push_back((std::ceil(low / step) + static_cast<double>(count)) * step + 0.0);
    }
    std::erase_if(values, [high](double value) { return value > high; });
    return values;
}

/// `low` and `high` are exponents of ten.
std::vector<double> growing_steps(double low, double high) {
    const int first = static_cast<int>(std::floor(low));
    const int last = static_cast<int>(std::ceil(high));
    const std::vector<double> factors = high - low <= 2 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
    std::vector<double> values;
    for (int exponent = first; exponent <= last; exponent += 1 + (last - first) / 8) {
        for (const double factor : factors) values.push_back(factor * std::pow(10, exponent));
    }
    std::erase_if(values, [&](double value) { return std::log10(value) < low || std::log10(value) > high; });
    return values;
}

}  // namespace

Scale::Scale(const doc::Axis& axis, const std::vector<double>& values, const std::vector<double>& wished,
             double from, double to)
    : axis_(axis), from_(from), to_(to) {
    std::vector<double> places;
    for (const double value : values) {
        if (can_show(value)) places.push_back(linear(value));
    }
    if (axis.reference) places.push_back(linear(*axis.reference));
    if (places.empty()) return;
    const auto [least, most] = std::ranges::minmax(places);
    low_ = least;
    high_ = most;
    const double reach = std::max(most - least, axis.logarithmic ? 0.5 : std::abs(most));
    for (const double value : wished) {
        if (!can_show(value)) continue;
        low_ = std::min(low_, std::max(linear(value), least - reach));
        high_ = std::max(high_, std::min(linear(value), most + reach));
    }
    const double least_margin = axis.logarithmic ? 0.02 : std::max(1e-12, std::abs(high_) * 0.02);
    const double margin =
        high_ > low_ || axis.logarithmic ? std::max((high_ - low_) * 0.07, least_margin) : 0.5 + least_margin;
    high_ += margin;
    // A time axis that starts at zero does so exactly.
    if (axis.logarithmic || axis.reference != 0.0 || low_ < 0) low_ -= margin;
}

bool Scale::can_show(double value) const {
    return std::abs(value) < largest && (!axis_.logarithmic || value > 1 / largest);
}

double Scale::linear(double value) const {
    return axis_.logarithmic ? std::log10(std::max(value, 1 / largest)) : value;
}

double Scale::operator()(double value) const {
    return from_ + (to_ - from_) * std::clamp((linear(value) - low_) / (high_ - low_), 0.0, 1.0);
}

std::vector<double> Scale::round_values() const {
    if (!axis_.logarithmic) return even_steps(low_, high_);
    return high_ - low_ < 0.8 ? even_steps(std::pow(10, low_), std::pow(10, high_))
                              : growing_steps(low_, high_);
}

std::vector<doc::Tick> Scale::ticks() const {
    std::vector<doc::Tick> ticks = axis_.ticks;
    std::erase_if(ticks, [this](const doc::Tick& tick) {
        return linear(tick.value) < low_ || linear(tick.value) > high_;
    });
    if (!axis_.ticks.empty()) return ticks;
    for (const double value : round_values()) {
        ticks.push_back(
            {.value = value,
             .label = axis_.format != nullptr ? axis_.format(value) : fmt::format("{:g}", value)});
    }
    return ticks;
}

}  // namespace fsshare::markup
