#include "subcommand.hpp"

#include <algorithm>

#include "fsshare/base/error.hpp"

namespace fsshare::cli {

std::vector<std::string> names_of(Formats formats) {
    if (formats == Formats::text_and_json) return {"text", "json"};
    // In the order of `Format`.
    return {"text", "json", "csv", "markdown", "html"};
}

Format parse_format(const std::string& written, const std::vector<std::string>& choices) {
    const std::string word = normal_word(written);
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end()) {
        throw InputError("--format: " + in_quotes(written) + " is not a choice; " +
                         suggestion(word, choices));
    }
    return static_cast<Format>(found - choices.begin());
}

std::vector<std::string> guarded(std::span<const char* const> arguments) {
    std::vector<std::string> words(arguments.rbegin(), arguments.rend());
    for (std::string& word : words) {
        if (word.starts_with('[')) word += '\0';
    }
    return words;
}

std::string unguarded(std::string word) {
    if (word.ends_with('\0')) word.pop_back();
    return word;
}

}  // namespace fsshare::cli
