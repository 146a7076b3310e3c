#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace fsshare {

/// A source of random numbers that is addressed, not advanced: `seed / 3 / 7` is always the same number.
/// The standard distributions differ between libraries, and a recorded seed must mean the same everywhere.
class Seed {
public:
    constexpr explicit Seed(std::uint64_t bits) : bits_(bits) {}

    /// An unrelated seed for each index, by the SplitMix64 function.
    constexpr Seed operator/(std::uint64_t index) const {
        std::uint64_t mixed = bits_ + ((index + 1) * 0x9E3779B97F4A7C15U);
        mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
        return Seed(mixed ^ (mixed >> 31U));
    }

    [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }

    /// A number from 0 to `bound` − 1.
    [[nodiscard]] constexpr std::uint64_t below(std::uint64_t bound) const {
        __extension__ using Wide = unsigned __int128;
        return static_cast<std::uint64_t>((Wide{bits_} * bound) >> 64U);
    }

private:
    std::uint64_t bits_;
};

template <typename Item>
void shuffle(std::vector<Item>& items, Seed seed) {
    for (std::size_t left = items.size(); left > 1; --left) {
        std::swap(items[left - 1], items[(seed / left).below(left)]);
    }
}

/// Where a shuffle of the numbers below `count` puts `index`, without holding the shuffle in memory.
[[nodiscard]] std::uint64_t permuted(std::uint64_t index, std::uint64_t count, Seed seed);

/// From the system's entropy; short enough to type, and exact in any JSON reader.
[[nodiscard]] std::uint32_t draw_number();

}  // namespace fsshare
