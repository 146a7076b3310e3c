#pragma once

#include <string>
#include <string_view>

namespace fsshare {

[[nodiscard]] bool is_utf8(std::string_view bytes);

/// Valid UTF-8: each byte that is not becomes `\xNN`.
[[nodiscard]] std::string readable(std::string_view bytes);

/// As `readable`, and whatever would steer a terminal is spelled out too.
[[nodiscard]] std::string printable(std::string_view bytes);

/// Where the character starts that holds the byte at this offset.
[[nodiscard]] std::size_t start_of_character(std::string_view text, std::size_t offset);

/// The terminal columns that printable text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

[[nodiscard]] std::string to_base64(std::string_view bytes);

/// Throws InputError.
[[nodiscard]] std::string from_base64(std::string_view text);

}  // namespace fsshare
