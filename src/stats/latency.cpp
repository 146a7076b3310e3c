#include "fsshare/stats/latency.hpp"

#include <cmath>
#include <numeric>

namespace fsshare {

void LatencyHistogram::add(const StoredLatencies& stored) {
    for (const auto& [bucket, count] : stored.buckets) {
        counts_.at(std::min<std::size_t>(bucket, buckets - 1)) += count;
    }
    longest_ = std::max(longest_, stored.longest);
}

StoredLatencies LatencyHistogram::stored() const {
    StoredLatencies stored{.buckets = {}, .longest = longest_};
    for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
        if (counts_.at(bucket) > 0) stored.buckets.emplace_back(bucket, counts_.at(bucket));
    }
    return stored;
}

Seconds LatencyHistogram::middle_of(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket >> fine_bits, 1) - 1;
    const std::uint64_t start = std::uint64_t{bucket - (shift << fine_bits)} << shift;
    return Seconds((static_cast<double>(start) + static_cast<double>((std::uint64_t{1} << shift) - 1) / 2) /
                   1e9);
}

std::uint64_t LatencyHistogram::count() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

std::optional<Seconds> LatencyHistogram::percentile(double share) const {
    // The allowance keeps 0.99 × 100 from rounding up to 100.
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count()) - 1e-6));
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
        seen += counts_.at(bucket);
        if (static_cast<double>(seen) >= rank) return std::min(middle_of(bucket), longest());
    }
    return std::nullopt;
}

}  // namespace fsshare
