#include "fsshare/layout/key_order.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/catch.hpp"

TEST_CASE("keys are ordered as a stable sort orders them, however they are spread") {
    std::mt19937_64 random(GENERATE(1U, 2U));
    const std::size_t count = GENERATE(0U, 1U, 24U, 25U, 5000U);
    for (const std::uint64_t mask :
         {std::uint64_t{0}, std::uint64_t{7}, UINT64_MAX << 60U | 255U, UINT64_MAX}) {
        std::vector<std::uint64_t> keys(count);
        for (std::uint64_t& key : keys) {
            key = random() & mask;
            key >>= random() % 2 == 0 ? 0 : random() % 64;
        }
        std::vector<std::uint32_t> expected(count);
        std::iota(expected.begin(), expected.end(), 0U);
        std::ranges::stable_sort(expected, {}, [&keys](std::uint32_t index) { return keys[index]; });
        CHECK((fsshare::order_of(keys) == expected));
    }
}
