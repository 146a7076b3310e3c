#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// A histogram without its empty buckets, as a result stores it.
struct StoredLatencies {
    /// Bucket and count.
    std::vector<std::pair<std::uint32_t, std::uint64_t>> buckets;
    std::chrono::nanoseconds longest{};
};

/// Counts nanoseconds in 32 buckets for each power of two, so a percentile is within 1.6%.
class LatencyHistogram {
public:
    static constexpr unsigned fine_bits = 5;
    /// Up to 2^44 ns, nearly five hours; the last takes all beyond.
    static constexpr std::size_t buckets = std::size_t{44 - fine_bits + 1} << fine_bits;

    void add(std::chrono::nanoseconds time) {
        ++counts_[bucket_of(static_cast<std::uint64_t>(time.count()))];
        longest_ = std::max(longest_, time);
    }

    void add(const StoredLatencies& stored);
    [[nodiscard]] StoredLatencies stored() const;

    [[nodiscard]] std::uint64_t count() const;
    /// The time within which that share of the calls returned. Nothing if there were none.
    [[nodiscard]] std::optional<Seconds> percentile(double share) const;
    [[nodiscard]] Seconds longest() const { return longest_; }

private:
    static std::size_t bucket_of(std::uint64_t nanoseconds) {
        const auto shift =
            static_cast<unsigned>(63 - std::countl_zero(nanoseconds | (1U << fine_bits))) - fine_bits;
        return std::min<std::size_t>((std::size_t{shift} << fine_bits) + (nanoseconds >> shift), buckets - 1);
    }

    static Seconds middle_of(std::size_t bucket);

    std::array<std::uint64_t, buckets> counts_{};
    std::chrono::nanoseconds longest_{};
};

}  // namespace fsshare
