#pragma once

#include <set>
#include <vector>

#include "fsshare/storage/ballast.hpp"

namespace fsshare {

/// Tells whether a part of the ballast is in the disk's cache, by timing small reads of it twice. The second
/// read of a spot comes from the cache if there is one.
class SpotCheck {
public:
    /// Large enough that a cache also shows on storage that is slow without seeking.
    static constexpr Bytes spot_size = 64_KiB;

    /// Offsets, falling, so that no drive's readahead fetches the next.
    using Spots = std::vector<Bytes>;

    /// The medians of the first reads and of the second.
    struct Times {
        Seconds first{};
        Seconds again{};

        /// There is a cache, and the spots were not in it.
        [[nodiscard]] bool show_a_miss() const;
    };

    explicit SpotCheck(Ballast& ballast) : ballast_(ballast) {}

    /// Spots between the two offsets that were not given out before.
    [[nodiscard]] Spots new_spots(Bytes from, Bytes to);
    [[nodiscard]] Times time(const Spots& spots);
    [[nodiscard]] Bytes read() const { return read_; }

private:
    Ballast& ballast_;
    std::set<Bytes> used_;
    Bytes read_;
};

}  // namespace fsshare
