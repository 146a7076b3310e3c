#include "spot_check.hpp"

#include <algorithm>

#include "fsshare/stats/summary.hpp"

namespace fsshare {
namespace {

constexpr std::size_t spots_in_a_check = 15;

}  // namespace

bool SpotCheck::Times::show_a_miss() const {
    constexpr Seconds least_difference{100e-6};
    return first > again * 2 && first > again + least_difference;
}

SpotCheck::Spots SpotCheck::new_spots(Bytes from, Bytes to) {
    const std::uint64_t first = (from.count + spot_size.count - 1) / spot_size.count;
    const std::uint64_t count = std::max(first, to.count / spot_size.count) - first;
    Spots spots;
    for (std::uint64_t index = 0; index < count && spots.size() < spots_in_a_check; ++index) {
        const Bytes offset = spot_size * (first + permuted(index, count, Seed(to.count)));
        if (used_.insert(offset).second) spots.push_back(offset);
    }
    std::ranges::sort(spots, std::greater());
    return spots;
}

SpotCheck::Times SpotCheck::time(const Spots& spots) {
    if (spots.empty()) return {};
    std::vector<double> first;
    std::vector<double> again;
    // In turns, so that a slow spell hits both.
    for (const Bytes offset : spots) {
        first.push_back(ballast_.read_spot(offset, spot_size).count());
        again.push_back(ballast_.read_spot(offset, spot_size).count());
        read_ += spot_size * 2;
    }
    return {.first = Seconds(median(first)), .again = Seconds(median(again))};
}

}  // namespace fsshare
