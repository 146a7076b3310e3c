#include "fsshare/base/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/locale/utf.hpp>
#include <cstdint>
#include <optional>

#include "fsshare/base/error.hpp"

namespace fsshare {
namespace {

namespace coding = boost::archive::iterators;
using Utf8 = boost::locale::utf::utf_traits<char>;

struct Character {
    std::uint32_t code;
    std::size_t length;
};

std::optional<Character> first_character(std::string_view bytes) {
    const char* end = bytes.data();
    const std::uint32_t code = Utf8::decode(end, bytes.data() + bytes.size());
    if (code == boost::locale::utf::illegal || code == boost::locale::utf::incomplete) return std::nullopt;
    return Character{.code = code, .length = static_cast<std::size_t>(end - bytes.data())};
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
    while (offset > earliest && Utf8::is_trail(text[offset])) --offset;
    return offset;
}

std::size_t display_width(std::string_view text) {
    // fmt knows which characters are wide, but shows it only in how much it pads.
    const std::size_t field = (2 * text.size()) + 1;
    return field - (fmt::formatted_size("{:<{}}", text, field) - text.size());
}

std::string to_base64(std::string_view bytes) {
    using Digits = coding::base64_from_binary<coding::transform_width<std::string_view::iterator, 6, 8>>;
    std::string text(Digits(bytes.begin()), Digits(bytes.end()));
    text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
}

std::string from_base64(std::string_view text) {
    using Octets = coding::transform_width<coding::binary_from_base64<std::string_view::iterator>, 8, 6>;
    text = text.substr(0, text.find('='));
    std::string bytes;
    try {
        std::copy_n(Octets(text.begin()), text.size() * 3 / 4, std::back_inserter(bytes));
    } catch (const coding::dataflow_exception&) {
        throw InputError("a path is not valid base64");
    }
    return bytes;
}

}  // namespace fsshare
