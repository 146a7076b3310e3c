#include "phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {

std::string column_title(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

std::vector<doc::Column> parameter_columns(const Fields& parameters) {
    std::vector<doc::Column> columns;
    for (const Field& field : parameters) columns.push_back({.title = column_title(field.name)});
    return columns;
}

std::vector<doc::Text> parameter_texts(const Fields& parameters) {
    std::vector<doc::Text> texts;
    for (const Field& field : parameters) texts.push_back({.text = to_text(field.value)});
    return texts;
}

std::vector<std::string> differing_keys(const Workload& baseline, const Workload& variant) {
    const auto follows_block_size = [](const Workload& workload, const Field& field) {
        const Value* block = workload.find("block_size");
        return field.name.ends_with("_block") && block != nullptr && *block == workload.at(field.name);
    };
    std::vector<std::string> keys;
    for (const Field& field : baseline) {
        const Value* other = variant.find(field.name);
        if (other == nullptr || *other == field.value) continue;
        if (!follows_block_size(baseline, field) || !follows_block_size(variant, field))
            keys.push_back(field.name);
    }
    return keys;
}

std::string describe_arms(const Workload& baseline, const Workload& variant, const Fields& parameters) {
    std::vector<std::string> parts;
    for (const std::string& key : differing_keys(baseline, variant)) {
        const Value* swept = parameters.find(key);
        const auto side = [&](const Workload& arm, bool by_parameter) {
            return by_parameter ? std::string("as listed") : to_text(arm.at(key));
        };
        const bool baseline_swept =
            parameters.find("baseline_" + key) != nullptr || (swept != nullptr && *swept == baseline.at(key));
        parts.push_back(fmt::format("{}: {} → {}", key, side(baseline, baseline_swept),
                                    side(variant, swept != nullptr && *swept == variant.at(key))));
    }
    return parts.empty() ? "the same work twice" : join(parts, ", ");
}

std::vector<std::string> describe_storage(const Host& host) {
    std::vector<std::string> parts;
    if (host.mount) parts.push_back(host.mount->type);
    if (host.device) parts.push_back(host.device->name);
    if (host.device && host.device->readahead)
        parts.push_back("readahead " + exact_size(*host.device->readahead));
    return parts;
}

void add_warnings(doc::Document& document, const std::vector<Note>& warnings) {
    if (warnings.empty()) return;
    doc::List list;
    for (const Note& warning : warnings) {
        list.items.push_back({.text = warning.code + ": " + warning.message, .tone = doc::Tone::caution});
    }
    document.emplace_back(doc::Heading{"Warnings"});
    document.emplace_back(std::move(list));
}

}  // namespace fsshare
