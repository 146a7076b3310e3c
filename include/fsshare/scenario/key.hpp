#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/base/fields.hpp"

namespace fsshare {

enum class KeyType : std::uint8_t { count, size, word, flag, percent, duration, cpus, names, text, texts };

/// What a key changes about an arm's work.
enum class Shapes : std::uint8_t {
    setup,
    action,
    /// Its kind works that out, as different values may come to the same calls.
    as_its_kind_plans,
    nothing,
};

/// The one declaration of a scenario key. Parsing, `--set`, validation and the reference follow from it.
struct Key {
    std::string_view name;
    KeyType type;
    std::string_view help;
    /// The default, spelled as for `--set`. Without one, the key is null.
    std::string_view initial = {};
    /// Instead of a default: the key whose value this one takes.
    std::string_view follows = {};
    /// It has no effect but on the keys that follow it.
    bool is_only_followed = false;
    /// Bounds of a count, a size or a percentage. For a percentage or a duration, a `least` of 1 means above
    /// zero.
    std::int64_t least = 0;
    std::int64_t most = 0;
    /// The choices of a word or of names; or the words that may stand instead of a quantity or a text.
    std::vector<std::string> words = {};
    /// The word that `true` stands for; `false` then stands for the default.
    std::string_view word_for_true = {};
    /// For a size that may be written in terms of this machine; it returns nothing for any other text.
    std::optional<Bytes> (*named_size)(std::string_view) = nullptr;
    /// It is a size for each second, so it may end in `/s`.
    bool is_rate = false;
    /// It is the size of a block. Where it is swept, it runs across a report's grids and plots.
    bool is_block_size = false;
    /// Where it is swept, plots have a line for each of its values.
    bool names_a_line = false;
    /// A report names its value even if that is the default.
    bool always_shown = false;
    /// Its values are too long for a report's heading, or are told in other words.
    bool never_shown = false;
    /// Arms that agree in all that shapes their work share their trials.
    Shapes shapes = Shapes::setup;
    /// Whether it has any effect on that workload; null for always.
    bool (*matters)(const Fields& workload) = nullptr;
};

using Keys = std::span<const Key>;

struct Table;

/// What one kind of experiment accepts.
struct Schema {
    std::string_view kind;
    std::vector<Key> keys;
    /// The first is the usual one.
    std::vector<std::string> measures;
    /// A title that is true of the table as it stands, if the kind has words for it.
    std::optional<std::string> (*title_for)(const Table& table) = nullptr;
    /// Whether two arms are measured on setups that differ, and that each serve several trials.
    bool (*uses_two_setups)(const Fields& baseline, const Fields& variant,
                            std::string_view measure) = nullptr;
};

/// The keys at the top of a scenario, whatever its kind.
[[nodiscard]] const std::vector<Key>& run_keys();

/// `names`, between spaces, are those that the kind works into its identities itself. So a key that it has
/// not heard of still sets arms apart.
[[nodiscard]] std::vector<Key> planned_by_kind(std::string_view names, std::vector<Key> keys);
[[nodiscard]] std::vector<Key> joined(std::initializer_list<std::vector<Key>> groups);
/// The same for two workloads exactly if they agree in the keys that shape that.
[[nodiscard]] std::string identity_of(Keys keys, Shapes what, const Fields& workload);

/// Null if there is no such key.
[[nodiscard]] const Key* find_key(std::span<const Key> keys, std::string_view written);
[[nodiscard]] std::vector<std::string> names_of(Keys keys);
[[nodiscard]] bool is_block_size(Keys keys, std::string_view name);
/// The key whose value `name` takes unless it is given one. Empty if there is none.
[[nodiscard]] std::string_view key_followed_by(Keys keys, std::string_view name);

/// Checks a value as it was written, and converts it to the key's type. Throws InputError.
[[nodiscard]] Value parse_value(const Key& key, const Value& written);

[[nodiscard]] Value default_value(const Key& key);

}  // namespace fsshare
