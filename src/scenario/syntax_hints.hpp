#pragma once

#include <string>
#include <string_view>

namespace fsshare {

/// Refuses what the TOML parser would explain badly or not survive: other encodings, and absurd keys.
void check_before_parsing(std::string_view text, const std::string& origin);

/// The cause of a syntax error and its cure, where the line shows a common slip; else the parser's words.
[[nodiscard]] std::string explain_syntax_error(std::string_view text, std::size_t line,
                                               std::string_view parser_says);

}  // namespace fsshare
