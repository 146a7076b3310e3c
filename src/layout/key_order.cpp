#include "fsshare/layout/key_order.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>

namespace fsshare {

std::vector<std::uint32_t> order_of(std::span<const std::uint64_t> keys) {
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0U);
    boost::sort::pdqsort_branchless(
        order.begin(), order.end(), [keys](std::uint32_t one, std::uint32_t other) {
            return keys[one] != keys[other] ? keys[one] < keys[other] : one < other;
        });
    return order;
}

std::vector<std::uint32_t> ranks_of(std::span<const std::uint64_t> keys) {
    std::vector<std::uint32_t> ranks(keys.size());
    std::uint32_t rank = 0;
    for (const std::uint32_t index : order_of(keys)) ranks[index] = rank++;
    return ranks;
}

}  // namespace fsshare
