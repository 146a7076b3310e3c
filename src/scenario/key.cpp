#include "fsshare/scenario/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

std::string as_written(const Value& written) {
    return std::holds_alternative<std::string>(written) ? in_quotes(to_text(written)) : to_text(written);
}

std::int64_t whole_number(const Value& written) {
    if (const auto* count = std::get_if<std::int64_t>(&written)) return *count;
    if (const auto* real = std::get_if<double>(&written)) {
        if (std::trunc(*real) == *real && std::abs(*real) < 0x1p53) return static_cast<std::int64_t>(*real);
    }
    if (const auto* text = std::get_if<std::string>(&written)) {
        const std::string_view digits = trimmed(*text);
        std::int64_t count = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
        if (error == std::errc::result_out_of_range) throw InputError(in_quotes(*text) + " is too large");
        if (error == std::errc{} && end == digits.end()) return count;
    }
    throw InputError(as_written(written) + " is not a whole number");
}

std::int64_t within_bounds(const Key& key, std::int64_t number, const Value& written) {
    const auto bound = [&key](std::int64_t value) {
        return key.type == KeyType::size ? exact_size({static_cast<std::uint64_t>(value)})
                                         : fmt::to_string(value);
    };
    if (number < key.least) {
        throw InputError(
            fmt::format("{} is too small; the least is {}", as_written(written), bound(key.least)));
    }
    if (number > key.most) {
        throw InputError(
            fmt::format("{} is too large; the limit is {}", as_written(written), bound(key.most)));
    }
    return number;
}

std::optional<std::string> word_of(const Key& key, const Value& written) {
    std::string word = normal_word(to_text(written));
    if (std::ranges::find(key.words, word) != key.words.end()) return word;
    if (!key.word_for_true.empty() && word == "true") return std::string(key.word_for_true);
    if (!key.word_for_true.empty() && word == "false") return std::string(key.initial);
    return std::nullopt;
}

Value size_value(const Key& key, const Value& written) {
    if (auto word = word_of(key, written)) return std::move(*word);
    try {
        const auto* text = std::get_if<std::string>(&written);
        const std::int64_t count =
            text != nullptr ? static_cast<std::int64_t>(parse_size(*text).count) : whole_number(written);
        return Bytes{static_cast<std::uint64_t>(within_bounds(key, count, written))};
    } catch (const InputError& error) {
        if (key.words.empty()) throw;
        throw InputError(fmt::format("{}; or choose {}", error.what(), listed(key.words, "or")));
    }
}

std::string word_value(const Key& key, const Value& written) {
    if (auto word = word_of(key, written)) return std::move(*word);
    throw InputError(
        fmt::format("{} is not a choice; {}", as_written(written), suggestion(to_text(written), key.words)));
}

bool flag_value(const Value& written) {
    return word_value({.name = {}, .type = KeyType::word, .help = {}, .words = {"true", "false"}}, written) ==
           "true";
}

}  // namespace

const std::vector<Key>& run_keys() {
    constexpr std::int64_t max_rounds = 1'000'000;
    static const std::vector<Key> keys{
        {.name = "title", .type = KeyType::text, .help = "Heading of the report"},
        {.name = "description", .type = KeyType::text, .help = "What the scenario is for"},
        {.name = "kind", .type = KeyType::text, .help = "The kind of experiment", .initial = "files"},
        {.name = "rounds",
         .type = KeyType::count,
         .help = "Measured pairs in each cell",
         .initial = "10",
         .least = 1,
         .most = max_rounds},
        {.name = "warmup",
         .type = KeyType::count,
         .help = "Rounds that run first and are left out",
         .initial = "1",
         .most = max_rounds},
        {.name = "threshold",
         .type = KeyType::percent,
         .help = "Smallest difference that matters",
         .initial = "5%"},
        {.name = "seed",
         .type = KeyType::count,
         .help = "Decides data, offsets and trial order; drawn and recorded if not given",
         .most = std::numeric_limits<std::int64_t>::max()},
    };
    return keys;
}

const Key* find_key(std::span<const Key> keys, std::string_view written) {
    const auto key = std::ranges::find(keys, normal_word(written), &Key::name);
    return key != keys.end() ? &*key : nullptr;
}

std::vector<std::string> names_of(std::span<const Key> keys) {
    std::vector<std::string> names;
    for (const Key& key : keys) names.emplace_back(key.name);
    return names;
}

Value parse_value(const Key& key, const Value& written) {
    try {
        switch (key.type) {
            case KeyType::count: return within_bounds(key, whole_number(written), written);
            case KeyType::size: return size_value(key, written);
            case KeyType::word: return word_value(key, written);
            case KeyType::flag: return flag_value(written);
            case KeyType::percent: return parse_percent(to_text(written));
            case KeyType::text: break;
        }
        return to_text(written);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", key.name, error.what()));
    }
}

Value default_value(const Key& key) {
    return key.initial.empty() ? Value() : parse_value(key, std::string(key.initial));
}

}  // namespace fsshare
