#include "assignment.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <set>
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

std::int64_t magnitude(const Key& key, const Node& node) {
    const Value value = read_single(key, node);
    if (std::holds_alternative<std::string>(value)) {
        node.refuse(fmt::format("{}: a range takes numbers and sizes; put words in a list", key.name));
    }
    const auto* size = std::get_if<Bytes>(&value);
    return size != nullptr ? static_cast<std::int64_t>(size->count) : std::get<std::int64_t>(value);
}

void refuse_too_many(const Key& key, const Node& node) {
    node.refuse(fmt::format("{}: this gives more than the limit of {} values; take larger steps", key.name,
                            max_cells));
}

std::vector<std::int64_t> linear(const Key& key, const Node& step_node, std::int64_t from, std::int64_t to) {
    const Key step_key{.name = "step", .type = key.type, .help = {}, .least = 1, .most = key.most};
    const std::int64_t step = magnitude(step_key, step_node);
    if ((to - from) / step >= static_cast<std::int64_t>(max_cells)) refuse_too_many(key, step_node);
    std::vector<std::int64_t> numbers;
    for (std::int64_t number = from; number <= to; number += step) numbers.push_back(number);
    return numbers;
}

std::vector<std::int64_t> exponential(const Key& key, const Node& times_node, std::int64_t from,
                                      std::int64_t to) {
    const std::string written = to_text(times_node.scalar);
    double times = 0;
    const char* const end = written.data() + written.size();
    if (std::from_chars(written.data(), end, times).ptr != end || !std::isfinite(times) || times <= 1) {
        times_node.refuse(fmt::format("{}: times must be a number above 1, such as times = 2", key.name));
    }
    if (from == 0) times_node.refuse(fmt::format("{}: a range with times cannot start from 0", key.name));
    std::vector<std::int64_t> numbers;
    for (std::size_t power = 0;; ++power) {
        const double number =
            std::round(static_cast<double>(from) * std::pow(times, static_cast<double>(power)));
        if (number > static_cast<double>(to)) return numbers;
        if (power == max_cells) refuse_too_many(key, times_node);
        // A small factor can round to the same number twice.
        if (numbers.empty() || number > static_cast<double>(numbers.back())) {
            numbers.push_back(static_cast<std::int64_t>(number));
        }
    }
}

std::vector<Value> read_range(const Key& key, const Node& range) {
    if (key.type != KeyType::count && key.type != KeyType::size) {
        range.refuse(fmt::format("{}: only numbers and sizes make a range; use a list in [ ]", key.name));
    }
    range.allow_only({"from", "to", "step", "times"});
    const Node* from = range.member("from");
    const Node* to = range.member("to");
    const Node* step = range.member("step");
    const Node* times = range.member("times");
    if (from == nullptr || to == nullptr || (step == nullptr) == (times == nullptr)) {
        range.refuse(fmt::format("{}: a range needs from, to, and either step or times: {}", key.name,
                                 "{ from = 2, to = 8, step = 2 }"));
    }
    const std::int64_t first = magnitude(key, *from);
    const std::int64_t last = magnitude(key, *to);
    if (first > last) range.refuse(fmt::format("{}: from is larger than to; swap them", key.name));

    std::vector<Value> values;
    for (const std::int64_t number :
         step != nullptr ? linear(key, *step, first, last) : exponential(key, *times, first, last)) {
        values.push_back(parse_value(key, number));
    }
    return values;
}

/// For a size like "L2", which depends on the machine, how it is spelled. `item` has been checked.
std::optional<std::string> name_of_size(const Key& key, const Node& item) {
    const auto* text = std::get_if<std::string>(&item.scalar);
    if (text == nullptr || key.named_size == nullptr || !key.named_size(*text)) return std::nullopt;
    return lower_case(trimmed(*text));
}

Value read_texts(const Key& key, const Node& node) {
    if (node.shape != Node::Shape::list) return read_single(key, node);
    Texts texts;
    for (const Node& item : node.children) texts.push_back(to_text(read_single(key, item)));
    return texts.empty() ? Value() : texts;
}

std::vector<Value> read_list(const Key& key, const Node& list) {
    if (list.children.empty()) {
        list.refuse(fmt::format("{}: the list is empty; give at least one value", key.name));
    }
    if (list.children.size() > max_cells) refuse_too_many(key, list);
    std::vector<Value> values;
    std::set<std::string> written;
    std::set<std::string> taken;
    for (const Node& item : list.children) {
        Value value = read_single(key, item);
        const std::string text = to_text(value);
        if (!written.insert(name_of_size(key, item).value_or(text)).second) {
            item.refuse(fmt::format("{}: {} is in the list twice; remove one", key.name, text));
        }
        // Names that differ on one machine are the same size on another.
        if (taken.insert(text).second) values.push_back(std::move(value));
    }
    return values;
}

}  // namespace

Assignment read_assignment(const Key& key, const Node& node) {
    if (key.type == KeyType::texts) return {.key = &key, .values = {read_texts(key, node)}, .swept = false};
    if (node.shape == Node::Shape::list) return {.key = &key, .values = read_list(key, node), .swept = true};
    if (node.shape == Node::Shape::table) {
        return {.key = &key, .values = read_range(key, node), .swept = true};
    }
    return {.key = &key, .values = {read_single(key, node)}, .swept = false};
}

Value read_single(const Key& key, const Node& node) {
    if ((key.type == KeyType::cpus || key.type == KeyType::names) && node.shape == Node::Shape::list) {
        if (node.children.empty()) return default_value(key);
        std::vector<std::string> items;
        for (const Node& item : node.children) items.push_back(to_text(read_single(key, item)));
        return read_single(key, {.scalar = join(items, ","), .position = node.position});
    }
    if (node.shape != Node::Shape::scalar) {
        node.refuse(fmt::format("{}: give a single value here, not a list or a range", key.name));
    }
    try {
        return parse_value(key, node.scalar);
    } catch (const InputError& error) {
        node.refuse(error.what());
    }
}

}  // namespace fsshare
