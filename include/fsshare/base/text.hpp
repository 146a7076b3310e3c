#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fsshare {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Keys and word values ignore letter case, and `-` equals `_`.
[[nodiscard]] std::string normal_word(std::string_view text);

/// At most so many bytes of it, in whole characters, and an ellipsis if there were more.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most);
constexpr std::size_t longest_quotation = 80;
/// A user's text for a message: in quotes, and shortened if it is very long.
[[nodiscard]] std::string in_quotes(std::string_view text, std::size_t most = longest_quotation);

/// A user's text cut down to what is harmless in a file name.
[[nodiscard]] std::string file_name_part(std::string_view text);

/// A path as it must be typed into a shell.
[[nodiscard]] std::string shell_word(std::string_view text);

/// `1 file`, `4 files`.
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// `a, b or c`, with `or` as the conjunction.
[[nodiscard]] std::string listed(const std::vector<std::string>& items, std::string_view conjunction);

/// `did you mean "x"?` if a choice is near to what was written, and otherwise all the choices.
[[nodiscard]] std::string suggestion(std::string_view written, const std::vector<std::string>& choices);

}  // namespace fsshare
