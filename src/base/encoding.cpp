#include "fsshare/base/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "fsshare/base/error.hpp"

namespace fsshare {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

struct Character {
    std::uint32_t code;
    std::size_t length;
};

std::optional<Character> first_character(std::string_view bytes) {
    const auto lead = static_cast<std::uint8_t>(bytes.front());
    if (lead < 0x80) return Character{.code = lead, .length = 1};
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > bytes.size()) return std::nullopt;
    std::uint32_t code = lead & (0x7FU >> length);
    for (const char byte : bytes.substr(1, length - 1)) {
        const auto next = static_cast<std::uint8_t>(byte);
        if ((next & 0xC0U) != 0x80) return std::nullopt;
        code = (code << 6U) | (next & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> least_code{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least_code.at(length) || code > 0x10FFFF || surrogate) return std::nullopt;
    return Character{.code = code, .length = length};
}

bool steers_terminal(std::uint32_t code) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return control || reorders;
}

std::string escaped(std::string_view bytes, bool for_terminal) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const std::optional<Character> character = first_character(bytes);
        const std::size_t length = character ? character->length : 1;
        if (character && !(for_terminal && steers_terminal(character->code))) {
            text += bytes.substr(0, length);
        } else {
            for (const char byte : bytes.substr(0, length)) {
                text += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
            }
        }
        bytes.remove_prefix(length);
    }
    return text;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::optional<Character> character = first_character(bytes);
        if (!character) return false;
        bytes.remove_prefix(character->length);
    }
    return true;
}

std::string readable(std::string_view bytes) {
    return escaped(bytes, false);
}

std::string printable(std::string_view bytes) {
    return escaped(bytes, true);
}

std::size_t start_of_character(std::string_view text, std::size_t offset) {
    constexpr std::size_t most_following_bytes = 3;
    const std::size_t earliest = offset - std::min(offset, most_following_bytes);
    while (offset > earliest && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80) --offset;
    return offset;
}

std::size_t display_width(std::string_view text) {
    // fmt knows which characters are wide, but shows it only in how much it pads.
    const std::size_t field = (2 * text.size()) + 1;
    return field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

std::string to_base64(std::string_view bytes) {
    std::string text;
    std::uint32_t pending = 0;
    unsigned bits = 0;
    for (const char byte : bytes) {
        pending = (pending << 8U) | static_cast<std::uint8_t>(byte);
        for (bits += 8; bits >= 6; bits -= 6) text += base64_digits[(pending >> (bits - 6)) & 63U];
    }
    if (bits > 0) text += base64_digits[(pending << (6 - bits)) & 63U];
    text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes;
    std::uint32_t pending = 0;
    unsigned bits = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        const std::size_t value = base64_digits.find(digit);
        if (value == std::string_view::npos) throw InputError("a path is not valid base64");
        pending = (pending << 6U) | static_cast<std::uint32_t>(value);
        for (bits += 6; bits >= 8; bits -= 8) bytes += static_cast<char>(pending >> (bits - 8));
    }
    return bytes;
}

}  // namespace fsshare
