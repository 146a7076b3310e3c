#include "fsshare/scenario/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "fsshare/base/cpu_list.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/scenario/scenario.hpp"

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

Value quantity_value(const Key& key, const Value& written) {
    if (key.type == KeyType::size) {
        const auto* text = std::get_if<std::string>(&written);
        const auto size_of = [&key](std::string_view spelled) {
            if (key.is_rate) return static_cast<std::int64_t>(parse_rate(spelled).count);
            const std::optional<Bytes> named =
                key.named_size != nullptr ? key.named_size(spelled) : std::nullopt;
            return static_cast<std::int64_t>((named ? *named : parse_size(spelled)).count);
        };
        const std::int64_t count = text != nullptr ? size_of(*text) : whole_number(written);
        return Bytes{static_cast<std::uint64_t>(within_bounds(key, count, written))};
    }
    const std::string text = to_text(written);
    const double number = key.type == KeyType::percent ? parse_percent(text) : parse_duration(text).count();
    if (key.least > 0 && number <= 0) {
        throw InputError(as_written(written) + " is too small; it must be above zero");
    }
    if (key.type != KeyType::percent) return number;
    if (key.most > 0 && number > static_cast<double>(key.most) / 100)
        throw InputError(fmt::format("{} is too large; the limit is {}%", as_written(written), key.most));
    return Share{number};
}

Value quantity_or_word(const Key& key, const Value& written) {
    if (auto word = word_of(key, written)) return std::move(*word);
    try {
        return quantity_value(key, written);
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

/// Joined by commas, each once and as it was spelled.
std::string names_value(const Key& key, const Value& written) {
    const std::string text = to_text(written);
    if (normal_word(text) == key.initial) return std::string(key.initial);
    std::vector<std::string> names;
    for (const std::string_view item : split(text, ',')) {
        const std::string word = word_value(key, std::string(trimmed(item)));
        if (std::ranges::count(names, word, normal_word) == 0) names.emplace_back(trimmed(item));
    }
    return join(names, ",");
}

bool flag_value(const Value& written) {
    return word_value({.name = {}, .type = KeyType::word, .help = {}, .words = {"true", "false"}}, written) ==
           "true";
}

}  // namespace

const std::vector<Key>& run_keys() {
    static const std::vector<Key> keys{
        {.name = "title", .type = KeyType::text, .help = "Heading of the report"},
        {.name = "description", .type = KeyType::text, .help = "What the scenario is for"},
        {.name = "kind", .type = KeyType::text, .help = "The kind of experiment", .initial = "files"},
        {.name = "rounds",
         .type = KeyType::count,
         .help = "Measured pairs in each cell and execution; with precision, the fewest",
         .initial = "10",
         .least = 1,
         .most = max_rounds},
        {.name = "warmup",
         .type = KeyType::count,
         .help = "Rounds that run first and are left out",
         .initial = "1",
         .most = max_rounds},
        {.name = "executions",
         .type = KeyType::count,
         .help = "Fresh processes, each running all rounds on fresh files",
         .initial = "1",
         .least = 1,
         .most = 10'000},
        {.name = "precision",
         .type = KeyType::percent,
         .help = "Adds rounds until high ÷ ratio − 1 is at most this; needs a time limit",
         .initial = "off",
         .least = 1,
         .words = {"off"}},
        {.name = "time_limit",
         .type = KeyType::duration,
         .help = "For the whole run; cuts rounds, and then shortens the work",
         .initial = "off",
         .least = 1,
         .words = {"off"}},
        {.name = "write_limit",
         .type = KeyType::size,
         .help = "Bytes that the whole run may write; cuts rounds, and then shortens the work",
         .initial = "off",
         .least = 1,
         .most = std::numeric_limits<std::int64_t>::max(),
         .words = {"off"}},
        {.name = "disk_cache",
         .type = KeyType::size,
         .help = "The cache of the drive, the RAID controller or the host, which cold reads must get past",
         .initial = "auto",
         .most = std::numeric_limits<std::int64_t>::max(),
         .words = {"auto", "none"}},
        {.name = "client_timeout",
         .type = KeyType::duration,
         .help = "Under fsshare-mpi: a rank that makes no progress for so long ends the run",
         .initial = "10min",
         .least = 1,
         .words = {"off"}},
        {.name = "stall",
         .type = KeyType::duration,
         .help = "A stream with a rate keeps up if it is never further behind than this",
         .initial = "1s",
         .least = 1},
        {.name = "threshold",
         .type = KeyType::percent,
         .help = "Smallest difference that matters",
         .initial = "5%"},
        {.name = "seed",
         .type = KeyType::count,
         .help = "Decides data, offsets and trial order; drawn and recorded if not given",
         .most = std::numeric_limits<std::int64_t>::max()},
        {.name = "cpu",
         .type = KeyType::cpus,
         .help = "The CPUs to run on",
         .initial = "any",
         .words = {"any"}},
        {.name = "priority",
         .type = KeyType::word,
         .help = "The scheduling class",
         .initial = "normal",
         .words = {"normal", "realtime"}},
        {.name = "counters",
         .type = KeyType::names,
         .help = "Performance counters to record",
         .initial = "none",
         .words = counter_names()},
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

bool is_block_size(Keys keys, std::string_view name) {
    const Key* key = find_key(keys, name);
    return key != nullptr && key->is_block_size;
}

std::string_view key_followed_by(Keys keys, std::string_view name) {
    const Key* key = find_key(keys, name);
    return key != nullptr ? key->follows : std::string_view();
}

Value parse_value(const Key& key, const Value& written) {
    try {
        switch (key.type) {
            case KeyType::count:
                if (auto word = word_of(key, written)) return std::move(*word);
                return within_bounds(key, whole_number(written), written);
            case KeyType::size:
            case KeyType::percent:
            case KeyType::duration: return quantity_or_word(key, written);
            case KeyType::word: return word_value(key, written);
            case KeyType::names: return names_value(key, written);
            case KeyType::flag: return flag_value(written);
            case KeyType::cpus:
                return word_of(key, written).value_or("").empty()
                           ? format_cpu_list(parse_cpu_list(to_text(written)))
                           : std::string(key.initial);
            case KeyType::texts:
                return std::holds_alternative<Texts>(written) ? written : Texts{to_text(written)};
            case KeyType::text:
                if (key.words.empty()) break;
                if (trimmed(to_text(written)).empty()) return std::string(key.initial);
                return word_of(key, written).value_or(std::string(trimmed(to_text(written))));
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
