#include "fsshare/io/test_data.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fsshare {
namespace {

using Lanes = std::uint64_t __attribute__((vector_size(32)));

/// `size` is a multiple of the lanes' size.
[[gnu::always_inline]] inline void xor_lanes(std::byte* out, const std::byte* in, std::size_t size,
                                             std::uint64_t key) {
#pragma GCC unroll 8
    for (std::size_t at = 0; at < size; at += sizeof(Lanes)) {
        Lanes lanes;
        std::memcpy(&lanes, in + at, sizeof lanes);
        lanes ^= key;
        std::memcpy(out + at, &lanes, sizeof lanes);
    }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void xor_with_avx2(std::byte* out, const std::byte* in, std::size_t size,
                                           std::uint64_t key) {
    xor_lanes(out, in, size, key);
}
#endif

void xor_fast(std::byte* out, const std::byte* in, std::size_t size, std::uint64_t key) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        xor_with_avx2(out, in, size, key);
        return;
    }
#endif
    xor_lanes(out, in, size, key);
}

}  // namespace

TestData::TestData(Seed seed) : keys_(seed / 0) {
    for (std::size_t at = 0; at < page; ++at) noise_.at(at) = static_cast<std::byte>((seed / 1 / at).bits());
}

void TestData::fill(std::span<std::byte> buffer, std::uint32_t file, Bytes offset) const {
    const Seed file_keys = keys_ / file;
    while (!buffer.empty()) {
        const std::size_t start = offset.count % page;
        const std::size_t size = std::min(buffer.size(), page - start);
        // The key repeats from the start of the page, wherever a call starts.
        const int phase = static_cast<int>(start % 8) * (std::endian::native == std::endian::little ? 8 : -8);
        const std::uint64_t key = std::rotr((file_keys / (offset.count / page)).bits(), phase);

        const std::byte* noise = noise_.data() + start;
        const std::size_t whole = size - (size % sizeof(Lanes));
        xor_fast(buffer.data(), noise, whole, key);
        const auto key_bytes = std::bit_cast<std::array<std::byte, 8>>(key);
        for (std::size_t at = whole; at < size; ++at) buffer[at] = noise[at] ^ key_bytes[at % 8];

        buffer = buffer.subspan(size);
        offset += Bytes{size};
    }
}

std::optional<Bytes> TestData::first_difference(std::span<const std::byte> found, std::uint32_t file,
                                                Bytes offset) const {
    alignas(64) std::array<std::byte, page> room;
    for (std::size_t at = 0; at < found.size(); at += page) {
        const std::span<std::byte> expected = std::span(room).first(std::min(page, found.size() - at));
        fill(expected, file, offset + Bytes{at});
        if (std::memcmp(expected.data(), &found[at], expected.size()) == 0) continue;
        const auto wrong = std::ranges::mismatch(expected, found.subspan(at)).in1 - expected.begin();
        return offset + Bytes{at + static_cast<std::size_t>(wrong)};
    }
    return std::nullopt;
}

}  // namespace fsshare
