#include "fsshare/experiments/cpu_cache/page_model.hpp"

#include <algorithm>
#include <numeric>

#include "fsshare/stats/summary.hpp"

namespace fsshare::cpu_cache {

std::vector<std::uint64_t> pages_by_colour(std::span<const std::uint64_t> frames, std::uint64_t colours) {
    std::vector<std::uint64_t> pages(colours);
    for (const std::uint64_t frame : frames) ++pages[frame % colours];
    return pages;
}

std::uint64_t conflicts_in(std::span<const std::uint64_t> pages_by_colour, std::uint64_t ways) {
    std::uint64_t conflicts = 0;
    for (const std::uint64_t pages : pages_by_colour) conflicts += pages - std::min(pages, ways);
    return conflicts;
}

std::uint64_t fewest_conflicts(std::uint64_t pages, Colouring cache) {
    return pages - std::min(pages, cache.colours * cache.ways);
}

double expected_conflicts(std::uint64_t pages, Colouring cache) {
    if (pages <= cache.ways) return 0;
    // The mean excess is the mean count, less the ways, plus the mean of the ways left empty: a short sum.
    const auto colours = static_cast<double>(cache.colours);
    double empty_ways = 0;
    for (std::uint64_t held = 0; held < cache.ways; ++held) {
        empty_ways += static_cast<double>(cache.ways - held) * binomial_chance(held, pages, 1 / colours);
    }
    return std::max(0.0,
                    static_cast<double>(pages) + colours * (empty_ways - static_cast<double>(cache.ways)));
}

double predicted_miss_rate(std::span<const std::uint64_t> pages_by_colour, std::uint64_t ways) {
    // Where there is an excess, excess + ways is the colour's pages, so the sum is conflicts ÷ pages.
    return static_cast<double>(conflicts_in(pages_by_colour, ways)) /
           static_cast<double>(
               std::accumulate(pages_by_colour.begin(), pages_by_colour.end(), std::uint64_t{0}));
}

double contiguity_of(std::span<const std::uint64_t> frames) {
    if (frames.size() < 2) return 1;
    std::size_t adjacent = 0;
    for (std::size_t page = 1; page < frames.size(); ++page) {
        if (frames[page] == frames[page - 1] + 1) ++adjacent;
    }
    return static_cast<double>(adjacent) / static_cast<double>(frames.size() - 1);
}

std::vector<double> stack_distances(std::span<const std::uint64_t> lines, std::size_t warm_up,
                                    std::uint64_t sets, std::uint64_t ways) {
    std::vector<std::uint64_t> stacks(sets * ways, UINT64_MAX);
    std::vector<double> shares(ways + 1);
    for (std::size_t access = 0; access < lines.size(); ++access) {
        const std::span<std::uint64_t> stack = std::span(stacks).subspan(lines[access] % sets * ways, ways);
        const auto found = std::ranges::find(stack, lines[access]);
        if (access >= warm_up) shares[static_cast<std::size_t>(found - stack.begin())] += 1;
        std::shift_right(stack.begin(), found == stack.end() ? found : found + 1, 1);
        stack.front() = lines[access];
    }
    for (double& share : shares) share /= static_cast<double>(lines.size() - warm_up);
    return shares;
}

}  // namespace fsshare::cpu_cache
