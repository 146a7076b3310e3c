#include "node.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

constexpr int max_nesting = 16;
// toml++ recurses once for each part of a dotted key, and has no limit of its own.
constexpr std::ptrdiff_t max_dots_in_a_line = 500;
constexpr std::size_t longest_line_shown = 120;

std::string position_of(const toml::source_region& region, const std::string& origin) {
    return fmt::format("{}:{}:{}", origin, region.begin.line, region.begin.column);
}

Node convert(const toml::node& source, const std::string& origin, int depth);

void add_members(Node& node, const toml::table& table, const std::string& origin, int depth) {
    std::vector<const toml::key*> keys;
    for (const auto& [key, value] : table) keys.push_back(&key);
    std::ranges::sort(keys,
                      [](const auto* a, const auto* b) { return a->source().begin < b->source().begin; });

    std::set<std::string> seen;
    for (const toml::key* key : keys) {
        Node& member = node.children.emplace_back(convert(*table.get(key->str()), origin, depth + 1));
        member.name = key->str();
        member.name_position = position_of(key->source(), origin);
        if (!seen.insert(normal_word(member.name)).second) {
            member.refuse_name(in_quotes(member.name) +
                               " is given twice, as letter case is ignored; remove one");
        }
    }
}

Node convert(const toml::node& source, const std::string& origin, int depth) {
    Node node{.position = position_of(source.source(), origin)};
    if (depth > max_nesting) {
        node.refuse(fmt::format("this nests deeper than the limit of {} levels", max_nesting));
    }
    if (const auto* table = source.as_table()) {
        node.shape = Node::Shape::table;
        add_members(node, *table, origin, depth);
    } else if (const auto* list = source.as_array()) {
        node.shape = Node::Shape::list;
        for (const toml::node& item : *list) node.children.push_back(convert(item, origin, depth + 1));
    } else if (const auto* text = source.as_string()) {
        node.scalar = text->get();
    } else if (const auto* count = source.as_integer()) {
        node.scalar = count->get();
    } else if (const auto* real = source.as_floating_point()) {
        node.scalar = real->get();
    } else if (const auto* flag = source.as_boolean()) {
        node.scalar = flag->get();
    } else {
        node.refuse("no key takes a date or a time; if this is text, put it in quotes");
    }
    return node;
}

}  // namespace

const Node* Node::member(std::string_view wanted) const {
    const auto found =
        std::ranges::find(children, wanted, [](const Node& child) { return normal_word(child.name); });
    return found != children.end() ? &*found : nullptr;
}

void Node::allow_only(const std::vector<std::string>& names) const {
    for (const Node& child : children) {
        if (std::ranges::find(names, normal_word(child.name)) == names.end()) {
            child.refuse_name(
                fmt::format("unknown key {}; {}", in_quotes(child.name), suggestion(child.name, names)));
        }
    }
}

void Node::refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", position, cause));
}

void Node::refuse_name(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", name_position, cause));
}

Node parse_toml(std::string_view text, const std::string& origin) {
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (std::ranges::count(lines[index], '.') > max_dots_in_a_line) {
            throw InputError(fmt::format("{}:{}: this line passes the limit of {} dots; break it up", origin,
                                         index + 1, max_dots_in_a_line));
        }
    }
    try {
        return convert(toml::parse(text), origin, 0);
    } catch (const toml::parse_error& error) {
        toml::source_region where = error.source();
        // For a byte that is not UTF-8, toml++ gives the character before it, which may end the previous
        // line.
        if (error.description().ends_with("utf-8 sequence") && where.begin.line > 0 &&
            where.begin.line < lines.size() && is_utf8(lines[where.begin.line - 1])) {
            where.begin = {.line = where.begin.line + 1, .column = 1};
        }
        const std::string_view line = lines[std::clamp<std::size_t>(where.begin.line, 1, lines.size()) - 1];
        throw InputError(
            fmt::format(R"({}: {}. The line is `{}`. Sizes and words go in straight quotes, as in "64KiB".)",
                        position_of(where, origin), error.description(),
                        printable(shortened(trimmed(line), longest_line_shown))));
    }
}

}  // namespace fsshare
