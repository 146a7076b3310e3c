#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/scenario/key.hpp"

namespace fsshare {

std::vector<Key> planned_by_kind(std::string_view names, std::vector<Key> keys) {
    const auto planned = split(names, ' ');
    for (Key& key : keys) {
        if (std::ranges::count(planned, key.name) > 0) key.shapes = Shapes::as_its_kind_plans;
    }
    return keys;
}

std::vector<Key> joined(std::initializer_list<std::vector<Key>> groups) {
    std::vector<Key> keys;
    for (const std::vector<Key>& group : groups) keys.insert(keys.end(), group.begin(), group.end());
    return keys;
}

std::string identity_of(Keys keys, Shapes what, const Fields& workload) {
    std::string identity;
    for (const Key& key : keys) {
        if (key.shapes != what) continue;
        identity += ';';
        const Value& value = workload.at(key.name);
        if (std::holds_alternative<std::monostate>(value) ||
            (key.matters != nullptr && !key.matters(workload)))
            continue;
        // With their lengths, no text can pass for two.
        for (const std::string& text : workload.known<Texts>(key.name).value_or(Texts{to_text(value)}))
            identity += fmt::format("{}:{}", text.size(), text);
    }
    return identity;
}

}  // namespace fsshare
