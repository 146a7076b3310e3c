#pragma once

#include <cstdint>
#include <span>
#include <vector>

// What the frames of a buffer mean for a physically indexed cache.
// A conflict is a page beyond its colour's ways.

namespace fsshare::cpu_cache {

struct Colouring {
    std::uint64_t colours;
    std::uint64_t ways;
};

/// How many pages each colour holds.
[[nodiscard]] std::vector<std::uint64_t> pages_by_colour(std::span<const std::uint64_t> frames,
                                                         std::uint64_t colours);

[[nodiscard]] std::uint64_t conflicts_in(std::span<const std::uint64_t> pages_by_colour, std::uint64_t ways);
[[nodiscard]] std::uint64_t fewest_conflicts(std::uint64_t pages, Colouring cache);
/// If each page gets any colour with equal chance, so that a colour's pages are binomial.
[[nodiscard]] double expected_conflicts(std::uint64_t pages, Colouring cache);

/// For uniformly random accesses: each colour's excess ÷ (excess + ways), weighted by its pages.
[[nodiscard]] double predicted_miss_rate(std::span<const std::uint64_t> pages_by_colour, std::uint64_t ways);

/// The share of neighbouring pages whose frames are neighbours too.
[[nodiscard]] double contiguity_of(std::span<const std::uint64_t> frames);

/// The share of the accesses that find their line at each depth of its set's LRU stack, and last those that
/// miss. `lines` are addresses divided by the line size; the first `warm_up` only fill the stacks.
[[nodiscard]] std::vector<double> stack_distances(std::span<const std::uint64_t> lines, std::size_t warm_up,
                                                  std::uint64_t sets, std::uint64_t ways);

}  // namespace fsshare::cpu_cache
