#include "fsshare/experiments/cpu_cache/lzw.hpp"

#include <algorithm>

namespace fsshare::cpu_cache {

void LzwEncoder::forget() {
    std::ranges::fill(table_, Entry{});
    next_code_ = 256;
}

void LzwEncoder::begin() {
    forget();
    written_ = 0;
    has_prefix_ = false;
}

void LzwEncoder::add(std::string_view part) {
    for (const char letter : part) {
        const std::uint32_t byte = static_cast<unsigned char>(letter);
        if (!has_prefix_) {
            has_prefix_ = true;
            prefix_ = byte;
            continue;
        }
        const std::uint32_t key = (prefix_ << 8U) | byte;
        std::size_t place = (key * 0x9E3779B1U) >> (31 - bits_);
        while (table_[place].code != 0 && table_[place].key != key) place = (place + 1) & (table_.size() - 1);
        if (table_[place].code != 0) {
            prefix_ = table_[place].code;
            continue;
        }
        codes_[written_++] = static_cast<std::uint16_t>(prefix_);
        prefix_ = byte;
        if (next_code_ < 1U << bits_) {
            table_[place] = {.key = key, .code = next_code_++};
        } else {
            forget();
        }
    }
}

std::span<const std::uint16_t> LzwEncoder::finish() {
    if (has_prefix_) codes_[written_++] = static_cast<std::uint16_t>(prefix_);
    has_prefix_ = false;
    return codes_.first(written_);
}

void generate_text(std::span<char> text, Seed seed) {
    constexpr std::string_view letters = "eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllcumwfgypbvk";
    constexpr std::uint64_t octaves_of_words = 13;
    const Seed vocabulary(0);
    std::size_t at = 0;
    for (std::uint64_t count = 0; at < text.size(); ++count) {
        // Every octave of ranks is as likely as the next, which is Zipf's law.
        const std::uint64_t octave = (seed / count / 0).below(octaves_of_words);
        const Seed word = vocabulary / ((1U << octave) + (seed / count / 1).below(1U << octave));
        const std::uint64_t length = 2 + word.below(2 + octave / 2);
        for (std::uint64_t index = 0; index <= length && at < text.size(); ++index) {
            text[at++] = index < length ? letters[(word / index).below(letters.size())] : ' ';
        }
    }
}

}  // namespace fsshare::cpu_cache
