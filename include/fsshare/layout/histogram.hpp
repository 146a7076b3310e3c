#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// Counts sizes by powers of two.
struct SizeHistogram {
    struct Bucket {
        std::uint64_t count = 0;
        Bytes bytes;
    };

    /// Bucket n holds the sizes from 2^n to just under twice that.
    std::array<Bucket, 64> buckets{};

    static Bytes start_of(std::size_t bucket) { return {std::uint64_t{1} << bucket}; }
    Bucket& bucket_for(Bytes size) {
        return buckets.at(63 - static_cast<std::size_t>(std::countl_zero(size.count | 1U)));
    }

    void add(Bytes size) {
        Bucket& bucket = bucket_for(size);
        ++bucket.count;
        bucket.bytes += size;
    }
};

}  // namespace fsshare
