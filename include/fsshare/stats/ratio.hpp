#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace fsshare {

struct Interval {
    double low;
    double high;
};

struct RatioEstimate {
    double ratio;
    /// 95%; there is none for a single pair.
    std::optional<Interval> interval;
};

/// The mean of log(variant ÷ baseline) and its Student-t interval, exponentiated. Values pair by position.
/// Nothing if there are no pairs, or if a value is not positive.
[[nodiscard]] std::optional<RatioEstimate> paired_ratio(std::span<const double> baseline,
                                                        std::span<const double> variant);

enum class Verdict : std::uint8_t { slower, faster, same, inconclusive, unsupported };

/// `threshold` is the smallest difference that matters, as a share.
[[nodiscard]] Verdict judge(const RatioEstimate& estimate, double threshold);

[[nodiscard]] std::string_view name_of(Verdict verdict);

}  // namespace fsshare
