#include "titles.hpp"

#include <algorithm>

#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

/// So that `4MiB` is found in `4 MiB files`, and `o_sync` in `O_SYNC`.
std::string squeezed(std::string_view text) {
    std::string word = normal_word(text);
    std::erase(word, ' ');
    return word;
}

}  // namespace

bool is_outdated(const std::string& title, const KeySources& sources) {
    if (title.empty()) return false;
    return std::ranges::any_of(sources.set, [&](const auto& entry) {
        const auto& [name, set] = entry;
        const bool is_own = sources.own.contains(name);
        const Layer& layer = is_own ? sources.own : sources.shared;
        const auto written = layer.find(name);
        if (written == layer.end() || written->second.swept || written->second.values == set.values)
            return false;
        const bool is_word = set.key->type == KeyType::word || set.key->type == KeyType::flag;
        return (is_own && is_word) ||
               squeezed(title).find(squeezed(to_text(written->second.values.front()))) != std::string::npos;
    });
}

std::string title_from_arms(const Table& table, const Schema& schema) {
    if (schema.title_for != nullptr) {
        if (std::optional<std::string> title = schema.title_for(table)) return *title;
    }
    std::vector<std::string> changed;
    for (const Key& key : schema.keys) {
        const auto differs = [&key](const Cell& cell) {
            const Value& value = cell.variant.at(key.name);
            return value != cell.baseline.at(key.name) &&
                   (key.follows.empty() || value != cell.variant.at(key.follows));
        };
        if (std::ranges::any_of(table.cells, differs)) changed.emplace_back(key.name);
    }
    return changed.empty() ? "The same work twice" : "Changing " + listed(changed, "and");
}

}  // namespace fsshare
