#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fsshare/base/quantity.hpp"
#include "fsshare/base/random.hpp"

namespace fsshare {

/// The contents of a set of test files, as a function of file and offset.
/// Each page is one random page, which stays in the first-level cache, XORed with a key of its own: no two
/// pages share a run of bytes that compression or deduplication could use, and a page costs only its stores.
class TestData {
public:
    explicit TestData(Seed seed);

    void fill(std::span<std::byte> buffer, std::uint32_t file, Bytes offset) const;

    /// The offset in the file of the first byte that is not what `fill` gives.
    [[nodiscard]] std::optional<Bytes> first_difference(std::span<const std::byte> found, std::uint32_t file,
                                                        Bytes offset) const;

private:
    static constexpr std::size_t page = 4096;

    alignas(64) std::array<std::byte, page> noise_{};
    Seed keys_;
};

}  // namespace fsshare
