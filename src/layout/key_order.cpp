#include "fsshare/layout/key_order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace fsshare {
namespace {

constexpr std::size_t most_to_insert = 24;

void sort_by_insertion(std::span<std::uint32_t> order, std::span<const std::uint64_t> keys) {
    for (std::size_t next = 1; next < order.size(); ++next) {
        const std::uint32_t index = order[next];
        std::size_t place = next;
        for (; place > 0 && keys[order[place - 1]] > keys[index]; --place) order[place] = order[place - 1];
        order[place] = index;
    }
}

/// Deals the indices into buckets by key, and crowded buckets again, until each is near its place. That is
/// several times as quick as comparing, whose branches no processor predicts.
void deal(std::span<std::uint32_t> order, std::span<const std::uint64_t> keys) {
    if (order.size() <= most_to_insert) return;
    std::uint64_t lowest = UINT64_MAX;
    std::uint64_t highest = 0;
    for (const std::uint32_t index : order) {
        lowest = std::min(lowest, keys[index]);
        highest = std::max(highest, keys[index]);
    }
    if (lowest == highest) return;
    const int shift =
        std::max(0, std::countl_zero(std::uint64_t{order.size()}) - std::countl_zero(highest - lowest));
    const auto bucket_of = [&](std::uint32_t index) { return (keys[index] - lowest) >> shift; };
    std::vector<std::uint32_t> ends(((highest - lowest) >> shift) + 2);
    for (const std::uint32_t index : order) ++ends[bucket_of(index) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const std::uint32_t index : std::vector(order.begin(), order.end()))
        order[ends[bucket_of(index)]++] = index;
    std::uint32_t start = 0;
    for (const std::uint32_t end : ends) {
        if (end - start > most_to_insert) deal(order.subspan(start, end - start), keys);
        start = end;
    }
}

}  // namespace

std::vector<std::uint32_t> order_of(std::span<const std::uint64_t> keys) {
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0U);
    if (std::ranges::is_sorted(keys)) return order;
    deal(order, keys);
    sort_by_insertion(order, keys);
    return order;
}

std::vector<std::uint32_t> ranks_of(std::span<const std::uint64_t> keys) {
    std::vector<std::uint32_t> ranks(keys.size());
    std::uint32_t rank = 0;
    for (const std::uint32_t index : order_of(keys)) ranks[index] = rank++;
    return ranks;
}

}  // namespace fsshare
