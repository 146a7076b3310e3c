#include "fsshare/base/random.hpp"

#include <bit>
#include <random>

namespace fsshare {

// A Feistel network permutes the next even power of two; repeating it until the number is in range
// permutes the range.
std::uint64_t permuted(std::uint64_t index, std::uint64_t count, Seed seed) {
    constexpr std::uint64_t rounds = 4;
    const auto half_bits = static_cast<unsigned>(64 - std::countl_zero((count - 1) | 15U) + 1) / 2;
    const std::uint64_t half_mask = (std::uint64_t{1} << half_bits) - 1;
    while (true) {
        std::uint64_t left = index >> half_bits;
        std::uint64_t right = index & half_mask;
        for (std::uint64_t round = 0; round < rounds; ++round) {
            left = std::exchange(right, left ^ ((seed / (right * rounds + round)).bits() & half_mask));
        }
        index = (left << half_bits) | right;
        if (index < count) return index;
    }
}

std::uint32_t draw_number() {
    return std::random_device{}();
}

}  // namespace fsshare
