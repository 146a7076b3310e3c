#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "fsshare/base/random.hpp"

namespace fsshare::cpu_cache {

/// Compresses a text part by part, in memory that the caller owns. A full dictionary starts afresh.
class LzwEncoder {
public:
    struct Entry {
        /// The prefix's code and the next byte.
        std::uint32_t key;
        /// 0 while it is free.
        std::uint32_t code;
    };

    /// Half full at most, so that searches stay short.
    static constexpr std::size_t table_size(unsigned bits) { return std::size_t{2} << bits; }

    /// `codes` needs room for one to each byte of the text.
    LzwEncoder(unsigned bits, std::span<Entry> table, std::span<std::uint16_t> codes)
        : bits_(bits), table_(table), codes_(codes) {}

    void begin();
    void add(std::string_view part);
    [[nodiscard]] std::span<const std::uint16_t> finish();

private:
    void forget();

    unsigned bits_;
    std::span<Entry> table_;
    std::span<std::uint16_t> codes_;
    std::size_t written_ = 0;
    std::uint32_t next_code_ = 0;
    bool has_prefix_ = false;
    std::uint32_t prefix_ = 0;
};

/// Words whose frequencies fall off as in a language.
void generate_text(std::span<char> text, Seed seed);

}  // namespace fsshare::cpu_cache
