#pragma once

#include <cstdint>
#include <vector>

#include "fsshare/base/random.hpp"
#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// A part of a file that holds data.
struct Stretch {
    /// Its index in the sample's files.
    std::size_t file = 0;
    Bytes offset;
    Bytes size;
    /// Files or parts before it were left out, so the jump to it is the sample's doing and must not be timed.
    bool after_gap = false;
    /// The file's data goes on right after it, where readahead will reach.
    bool is_cut = false;
    /// Reading it cold makes storage deliver as many bytes. Inline and compressed data does not.
    bool is_plain = true;
};

struct Sample {
    std::vector<const FileLayout*> files;
    /// In name order.
    std::vector<Stretch> stretches;
    bool is_whole = true;
};

// A sample has at most so much of each. A hard disk then reads it in about five seconds.
constexpr Bytes most_sampled_bytes = 256_MiB;
constexpr double most_sampled_files = 2000;
constexpr double most_sampled_jumps = 600;

/// All of the files' data if that is within the limits. Otherwise a few evenly spaced windows on it, in name
/// order, placed so that every byte is equally likely to be in one. Only `share` of each limit is used.
[[nodiscard]] Sample draw_sample(const Layout& layout, Seed seed, double share);
/// The same, of only the files in `order`.
[[nodiscard]] Sample draw_sample(const Layout& layout, std::span<const std::uint32_t> order, Seed seed,
                                 double share);

}  // namespace fsshare
