#include "syntax_hints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <regex>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

// toml++ recurses once for each part of a dotted key, and has no limit of its own.
constexpr std::ptrdiff_t max_dots_in_a_line = 500;
// std::regex recurses once for each character.
constexpr std::size_t longest_line_with_hints = 500;

struct Slip {
    const char* pattern;
    /// `$1` and `$2` are what the pattern captured.
    const char* advice;
};

// The first that matches wins. The line has lost its comment and the contents of its strings.
constexpr std::array slips{
    Slip{"“|”|‘|’|„|«|»", R"(this line has curly quotes; TOML needs straight quotes: "like this")"},
    Slip{"\xC2\xA0|\xE2\x80\xAF|\xE2\x80\x8B",
         "this line has a no-break or invisible space; type a plain one"},
    Slip{"\r.", "the lines end in a lone CR, as on old Macs; save the scenario with LF or CRLF"},
    Slip{"^```", "this is a Markdown fence; remove it, and the one at the end"},
    Slip{R"(^\s*\[table\]\s*$)", "a table starts with [[table]], in double brackets"},
    Slip{R"(^[^[{]*=\s*(\d+,\d+)\s*[A-Za-z%]+)",
         R"($1 has a comma; write decimals with a point, and a size in quotes, like "1.5MiB")"},
    Slip{R"(^[^[{]*=[^[{]*,)",
         "this value has a comma; a list goes in brackets, like [2, 4], and a number has none"},
    Slip{R"([=[,]\s*(\d[\d.]* ?(?:[KMGTPkmgtp][Ii]?[Bb]?|[Bb]|%|s|min|h))\s*(?:$|[\],}]))",
         R"(a value with a unit needs quotes: "$1")"},
    Slip{R"([=[,]\s*(True|False|TRUE|FALSE)\s*(?:$|[\],}]))", "TOML spells $1 in lower case"},
    Slip{R"((?:=\s*\[?|,)\s*(?!true|false)([A-Za-z][\w ./-]*?)\s*(?:$|[\],}]))",
         R"(text needs quotes: "$1")"},
    Slip{R"((?:^|[{,])\s*([\w-]+)\s*:)", "a key takes an equals sign, not a colon: $1 = …"},
    Slip{R"(^\s*(;|//))", "a comment starts with #, not with $1"},
    Slip{R"(\{[^}]*$)", "whatever is in { } must end on the same line"},
};

std::string without_strings_and_comment(std::string_view line) {
    static const std::regex strings(R"("(?:[^"\\]|\\.)*"|'[^']*')");
    const std::string code = std::regex_replace(std::string(line), strings, "\"\"");
    return std::string(trimmed(code.substr(0, code.find('#'))));
}

std::optional<std::string> advice_for(std::string_view line) {
    if (line.size() > longest_line_with_hints) return std::nullopt;
    const std::string code = without_strings_and_comment(line);
    if (std::ranges::count(code, '"') % 2 != 0 &&
        std::ranges::all_of(code, [](char c) { return (c & 0x80) == 0; })) {
        return "a quote is not closed on this line";
    }
    for (const Slip& slip : slips) {
        if (std::smatch match; std::regex_search(code, match, std::regex(slip.pattern))) {
            return match.format(slip.advice);
        }
    }
    return std::nullopt;
}

}  // namespace

void check_before_parsing(std::string_view text, const std::string& origin) {
    if (text.find('\0') != std::string_view::npos) {
        throw InputError(origin + ":1: this is UTF-16, or not text at all; save the scenario as UTF-8");
    }
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (!is_utf8(line)) {
            throw InputError(fmt::format("{}:{}: this line has another encoding; save the scenario as UTF-8",
                                         origin, number));
        }
        if (std::ranges::count(line, '.') > max_dots_in_a_line) {
            throw InputError(fmt::format("{}:{}: this line passes the limit of {} dots; break it up", origin,
                                         number, max_dots_in_a_line));
        }
    }
}

std::string explain_syntax_error(std::string_view text, std::size_t line, std::string_view parser_says) {
    const std::vector<std::string_view> lines = split(text, '\n');
    if (line >= 1 && line <= lines.size()) {
        if (const auto advice = advice_for(lines[line - 1])) return *advice;
    }
    return fmt::format("this is not valid TOML ({})", parser_says);
}

}  // namespace fsshare
