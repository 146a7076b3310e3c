#include "scatter.hpp"

#include <algorithm>
#include <ranges>

namespace fsshare {
namespace {

/// Jumps between files matter if they add this share to the time, and more than a few seeks.
constexpr double notable_scatter = 0.25;
constexpr double notable_jumps = 16;

/// Nothing if the runs are too few.
std::optional<std::uint64_t> fewest_runs_for(Bytes size, const FreeSpace& free) {
    std::uint64_t runs = 0;
    for (const SizeHistogram::Bucket& bucket : std::views::reverse(free.histogram.buckets)) {
        if (bucket.count == 0) continue;
        if (bucket.bytes >= size)
            return runs + units_covering(size, std::max(sector, bucket.bytes / bucket.count));
        runs += bucket.count;
        size = size - bucket.bytes;
    }
    return std::nullopt;
}

}  // namespace

const std::optional<OrderCost>& cost_in(const LayoutReport& report, ReadOrder order) {
    return report.orders.at(static_cast<std::size_t>(order));
}

bool is_much_quicker(const std::optional<OrderCost>& one, const std::optional<OrderCost>& other) {
    return one && other && one->time * (1 + notable_scatter) < other->time;
}

bool is_scattered(const LayoutReport& report, ReadOrder order) {
    const std::optional<OrderCost>& cost = cost_in(report, order);
    if (!cost) return false;
    const Seconds seek = report.options.model.seek;
    // Pieces that a copy would not have are another finding's matter.
    const Seconds pieces = std::max(
        Seconds{}, report.totals.extra - seek * static_cast<double>(report.jumps_of_a_copy.inside_files));
    const Seconds lost = cost->time - pieces - report.time_of_a_copy;
    return lost > (report.time_of_a_copy + pieces) * notable_scatter && lost > seek * notable_jumps;
}

bool would_slow_a_copy(const LayoutReport& report, std::uint64_t jumps) {
    const auto count = static_cast<double>(jumps);
    return count > notable_jumps &&
           report.options.model.seek * count > report.time_of_a_copy * notable_scatter;
}

bool free_space_would_cut_up_a_copy(const LayoutReport& report) {
    if (report.layout.volumes.size() != 1) return false;
    const Volume& volume = report.layout.volumes.front();
    if (!volume.free_space) return false;
    const std::optional<std::uint64_t> runs =
        fewest_runs_for(volume.block * report.totals.blocks, *volume.free_space);
    return runs && would_slow_a_copy(report, *runs);
}

}  // namespace fsshare
