#include "overrides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

/// `1,5MiB` and `1,024KiB` are far more likely one size than a list that starts with one byte.
void refuse_decimal_comma(const Key& key, const Node& list) {
    const auto is_bare = [](const std::string& item) {
        return !item.empty() && item.find_first_not_of("0123456789") == std::string::npos;
    };
    for (std::size_t index = 1; index < list.children.size(); ++index) {
        const std::string before = to_text(list.children[index - 1].scalar);
        const std::string after = to_text(list.children[index].scalar);
        if (!is_bare(before) || !is_bare(after.substr(0, 1))) continue;
        const bool small = std::get<Bytes>(read_single(key, list.children[index - 1])) < sector;
        if ((small && (!is_bare(after) || after.size() == 3)) || (is_bare(after) && after.starts_with('0'))) {
            list.refuse(fmt::format(
                "\"{0},{1}\" could be one size or two; write decimals with a point and thousands without a "
                "separator, or give each size its unit, as in {0}B,{1}",
                before, after));
        }
    }
}

}  // namespace

Node split_overrides(const std::vector<std::string>& arguments, const std::string& flag) {
    Node table{.shape = Node::Shape::table, .position = flag};
    for (const std::string& argument : arguments) {
        const std::string position = fmt::format("{} {}", flag, argument);
        const std::size_t equals = argument.find('=');
        if (equals == std::string::npos) {
            throw InputError(fmt::format("{}: write KEY=VALUE, such as {} files=4", position, flag));
        }
        const std::string name = normal_word(argument.substr(0, equals));
        std::erase_if(table.children, [&name](const Node& earlier) { return earlier.name == name; });
        table.children.push_back({.scalar = argument.substr(equals + 1),
                                  .position = position,
                                  .name = name,
                                  .name_position = position});
    }
    return table;
}

Node override_value(const Key& key, const Node& override) {
    const std::string text = to_text(override.scalar);
    // A command may start with the shell's own bracket.
    if (key.type == KeyType::texts &&
        (!text.starts_with('[') || text.starts_with("[ ") || text.starts_with("[[")))
        return override;
    // A title may start with anything. Options hold commas, so only brackets make a list of them.
    if (key.type == KeyType::text && (key.words.empty() || !text.starts_with('['))) return override;
    if (text.find_first_of("[{\"") == 0) {
        return parse_toml("value = " + text, override.position).children.front();
    }
    const bool has_decimal_comma = key.type == KeyType::percent && text.find("%,") == std::string::npos;
    if (has_decimal_comma || key.type == KeyType::duration || text.find(',') == std::string::npos) {
        return override;
    }

    Node list{.shape = Node::Shape::list, .position = override.position};
    for (const std::string_view item : split(text, ',')) {
        list.children.push_back({.scalar = std::string(trimmed(item)), .position = override.position});
    }
    if (key.type == KeyType::size) refuse_decimal_comma(key, list);
    return list;
}

}  // namespace fsshare
