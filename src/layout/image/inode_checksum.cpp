#include "inode_checksum.hpp"

#include <cstddef>
#include <cstring>

namespace fsshare::image {
namespace {

#ifdef __x86_64__

bool has_crc_instruction() {
    return __builtin_cpu_supports("sse4.2");
}

/// The checksum covers the number, the generation, and the record with zeros in its own two halves.
[[gnu::target("sse4.2")]] bool matches_by_instruction(ext2_filsys file_system, ext2_ino_t number,
                                                      const ext2_inode_large& inode) {
    constexpr std::size_t word_size = sizeof(std::uint64_t);
    constexpr std::size_t low_at = offsetof(ext2_inode_large, osd2.linux2.l_i_checksum_lo);
    constexpr std::size_t high_at = offsetof(ext2_inode_large, i_checksum_hi);
    const auto without_half = [](std::size_t at) { return ~(std::uint64_t{0xFFFF} << (at % word_size * 8)); };
    const std::size_t size = EXT2_INODE_SIZE(file_system->super);
    const bool has_high = size > EXT2_GOOD_OLD_INODE_SIZE && inode.i_extra_isize >= 4;

    std::uint64_t sum =
        __builtin_ia32_crc32di(file_system->csum_seed, number | (std::uint64_t{inode.i_generation} << 32U));
    const auto word_at = [&inode](std::size_t at) {
        std::uint64_t word = 0;
        std::memcpy(&word, reinterpret_cast<const char*>(&inode) + at, word_size);
        return word;
    };
    // The two halves lie in the last word of the old record, and in the first word after it.
    static_assert(low_at / word_size + 1 == high_at / word_size &&
                  high_at / word_size * word_size == EXT2_GOOD_OLD_INODE_SIZE);
    std::size_t at = 0;
#pragma GCC unroll 16
    for (; at + word_size <= low_at; at += word_size) sum = __builtin_ia32_crc32di(sum, word_at(at));
    sum = __builtin_ia32_crc32di(sum, word_at(at) & without_half(low_at));
    at += word_size;
    if (has_high) {
        sum = __builtin_ia32_crc32di(sum, word_at(at) & without_half(high_at));
        at += word_size;
    }
    for (; at < size; at += word_size) sum = __builtin_ia32_crc32di(sum, word_at(at));
    return (sum & 0xFFFFU) == inode.osd2.linux2.l_i_checksum_lo &&
           (!has_high || sum >> 16U == inode.i_checksum_hi);
}

#else

bool has_crc_instruction() {
    return false;
}

bool matches_by_instruction(ext2_filsys /*file_system*/, ext2_ino_t /*number*/,
                            const ext2_inode_large& /*inode*/) {
    return false;
}

#endif

}  // namespace

bool has_quick_checksums(ext2_filsys file_system) {
    return has_crc_instruction() && ext2fs_has_feature_metadata_csum(file_system->super) != 0;
}

bool checksum_matches(ext2_filsys file_system, ext2_ino_t number, ext2_inode& inode) {
    auto& record = reinterpret_cast<ext2_inode_large&>(inode);
    return matches_by_instruction(file_system, number, record) ||
           ext2fs_inode_csum_verify(file_system, number, &record) != 0;
}

}  // namespace fsshare::image
