#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "fsshare/stats/summary.hpp"

namespace fsshare {

struct RatioEstimate {
    double ratio;
    /// 95%; there is none for a single sample.
    std::optional<Interval> interval;
    /// What the interval rests on: rounds, or executions if there are several.
    std::size_t samples = 0;
};

/// `half` is its half-width in logarithms. Nothing if it is too wide to hold as a number.
[[nodiscard]] std::optional<Interval> interval_around(double ratio, double half);

/// The mean of log(variant ÷ baseline) and its Student-t interval, exponentiated. Values pair by position.
/// With several groups, both are taken over the groups' means.
/// Nothing if there are no pairs, or if a value is not positive.
[[nodiscard]] std::optional<RatioEstimate> paired_ratio(std::span<const double> baseline,
                                                        std::span<const double> variant,
                                                        GroupSizes groups = {});

/// `other` ÷ `reference`, for independent estimates, with Welch's interval if both have one.
[[nodiscard]] RatioEstimate quotient_of(const RatioEstimate& other, const RatioEstimate& reference,
                                        double confidence = 0.95);

/// The confidence that each of so many intervals needs for all to hold together 95% of the time.
[[nodiscard]] double confidence_for(std::size_t intervals);

/// The geometric mean of the values, with an interval as for a ratio.
[[nodiscard]] std::optional<RatioEstimate> typical_value(std::span<const double> values,
                                                         GroupSizes groups = {});

/// The arithmetic mean of values that may be zero, with an interval by the delta method on its logarithm.
/// Nothing unless it is positive.
[[nodiscard]] std::optional<RatioEstimate> mean_value(std::span<const double> values, GroupSizes groups = {});

/// The geometric mean of at least one estimate. Its interval holds even if they all err together.
[[nodiscard]] RatioEstimate mean_of(std::span<const RatioEstimate> estimates);

[[nodiscard]] RatioEstimate scaled(RatioEstimate estimate, double factor);

enum class Verdict : std::uint8_t { slower, faster, same, inconclusive, unsupported };

/// `threshold` is the smallest difference that matters, as a share.
[[nodiscard]] Verdict judge(const RatioEstimate& estimate, double threshold);
[[nodiscard]] std::string_view name_of(Verdict verdict);

/// How many more samples would give a verdict, if the ratio and the noise stayed as they are.
/// Nothing without an interval, or if a million would not do.
[[nodiscard]] std::optional<std::size_t> samples_to_settle(const RatioEstimate& estimate, double threshold);

}  // namespace fsshare
