#include "fsshare/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "fsshare/base/encoding.hpp"

namespace fsshare {
namespace {

constexpr std::size_t longest_name_part = 80;

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column <= b.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == b[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return text.substr(0, 0);
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (true) {
        const std::size_t end = text.find(separator);
        parts.push_back(text.substr(0, end));
        if (end == std::string_view::npos) return parts;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) {
        if (&part != &parts.front()) joined += separator;
        joined += part;
    }
    return joined;
}

std::string normal_word(std::string_view text) {
    std::string word = lower_case(trimmed(text));
    std::ranges::replace(word, '-', '_');
    return word;
}

std::string shortened(std::string_view text, std::size_t most) {
    if (text.size() <= most) return std::string(text);
    return fmt::format("{}…", text.substr(0, start_of_character(text, most)));
}

std::string in_quotes(std::string_view text, std::size_t most) {
    return '"' + shortened(text, most) + '"';
}

std::string file_name_part(std::string_view text) {
    std::string part(text.substr(0, longest_name_part));
    for (char& letter : part) {
        if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '_' && letter != '+') {
            letter = '-';
        }
    }
    return part;
}

std::string shell_word(std::string_view text) {
    const auto harmless = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               std::string_view("_-./+:,=").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, harmless)) return std::string(text);
    // What a report cannot show as it is, printf makes. A newline at the end would be lost that way.
    if (printable(text) != text && !text.ends_with('\n')) {
        std::string format;
        for (const char letter : text) {
            format += harmless(letter) && letter != '-'
                          ? std::string(1, letter)
                          : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
        }
        return "\"$(printf '" + format + "')\"";
    }
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
    if (items.size() < 2) return join(items, "");
    return fmt::format("{} {} {}", join({items.begin(), items.end() - 1}, ", "), conjunction, items.back());
}

std::string suggestion(std::string_view written, const std::vector<std::string>& choices) {
    const std::string word = normal_word(written.substr(0, longest_quotation));
    const std::string* nearest = nullptr;
    std::size_t too_far = std::max<std::size_t>(word.size() / 3, 1) + 1;
    for (const std::string& choice : choices) {
        if (const std::size_t distance = edit_distance(word, normal_word(choice)); distance < too_far) {
            too_far = distance;
            nearest = &choice;
        }
    }
    return nearest != nullptr ? fmt::format("did you mean \"{}\"?", *nearest)
                              : "choose " + listed(choices, "or");
}

}  // namespace fsshare
