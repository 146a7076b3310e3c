#include "table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "overrides.hpp"
#include "titles.hpp"

namespace fsshare {
namespace {

std::vector<std::string> operator+(std::vector<std::string> a, const std::vector<std::string>& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

const Node& required(const Node& table, std::string_view name, std::string_view example) {
    const Node* member = table.member(name);
    if (member == nullptr) table.refuse(fmt::format("this table has no {0}; add {0} = {1}", name, example));
    return *member;
}

std::string text_of(const Node& node) {
    return to_text(read_single({.name = node.name, .type = KeyType::text, .help = {}}, node));
}

/// Lowers the shared values of a key to the most that a table takes. False if none was above that.
bool hold_to(const Node& most, const Key& key, Layer& shared) {
    const auto number = [](const Value& value) { return Fields{{.name = "", .value = value}}.number(""); };
    const Value limit = read_single(key, most);
    if (!number(limit) || !key.follows.empty()) {
        most.refuse(
            fmt::format("{}: at_most takes only numbers and sizes, of keys that follow no other", key.name));
    }
    Assignment& assignment =
        shared.try_emplace(key.name, Assignment{.key = &key, .values = {default_value(key)}, .swept = false})
            .first->second;
    std::vector<Value> values;
    for (const Value& value : assignment.values) {
        const Value& held = number(value) > number(limit) ? limit : value;
        if (std::ranges::count(values, held) == 0) values.push_back(held);
    }
    const bool lowered = values != assignment.values;
    assignment.values = std::move(values);
    return lowered;
}

/// Each arm of the question against itself. The variants are there only if they have setups of their own:
/// those would otherwise be used less often than the baseline's, which biases the question.
Table control_for(const Table& question, const Schema& schema) {
    Table control{.name = "control", .title = "Control", .measure = question.measure, .cells = {}};
    std::set<std::string> seen;
    const auto add = [&](const Cell& cell, const Workload& arm, const char* name) {
        if (!seen.insert(to_text(arm)).second) return;
        Fields parameters{{.name = "arm", .value = name}};
        for (const Field& swept : cell.parameters) {
            const Value* own = arm.find(swept.name);
            parameters.set(swept.name, own != nullptr ? *own : swept.value);
        }
        control.cells.push_back({.parameters = std::move(parameters), .baseline = arm, .variant = arm});
    };
    for (const Cell& cell : question.cells) {
        add(cell, cell.baseline, "baseline");
        if (schema.uses_two_setups != nullptr &&
            schema.uses_two_setups(cell.baseline, cell.variant, question.measure)) {
            add(cell, cell.variant, "variant");
        }
    }
    return control;
}

}  // namespace

TableReader::TableReader(const Schema& schema, const Node& root, const Node& overrides)
    : schema_(schema), root_(root), overrides_(overrides) {
    allow_only(root, names_of(run_keys()) + std::vector<std::string>{"workload", "table"});
    overrides.allow_only(names_of(run_keys()) + names_of(schema.keys));
    if (const Node* workload = root.member("workload")) workload_ = read_layer(*workload);
    for (const Key& key : schema.keys) {
        if (const Node* set = overrides.member(key.name))
            set_.emplace(key.name, read_assignment(key, override_value(key, *set)));
    }
}

std::vector<Table> TableReader::read_tables(const TableChoice& choice) {
    if (choice.variant.empty() && (!choice.baseline.empty() || choice.measure)) {
        throw InputError("--baseline and --measure go with --variant, as in --variant read=interleaved");
    }
    if (!choice.variant.empty() && !choice.names.empty()) {
        throw InputError("--variant replaces the scenario's tables, so it does not go with --table");
    }
    std::vector<Table> tables =
        choice.variant.empty() ? read_written_tables(choice.names) : ask_one_question(choice);
    for (const auto& [name, assignment] : set_) {
        if (reached_.contains(name)) continue;
        overrides_.member(name)->refuse(
            fmt::format("every arm overrides {}, so this would change nothing; {}", name,
                        choice.variant.empty() ? "edit the tables instead" : "leave it out"));
    }
    return tables;
}

std::vector<Table> TableReader::read_written_tables(const std::vector<std::string>& chosen) {
    const Node* list = root_.member("table");
    if (list != nullptr && list->shape != Node::Shape::list)
        list->refuse_name("a table starts with [[table]], in double brackets");
    if (list == nullptr || list->children.empty()) {
        root_.refuse("there is no [[table]], so nothing to compare; see `fsshare scenarios interleave-32k`");
    }
    std::vector<Table> tables;
    for (const Node& node : list->children) {
        std::string name = read_name(node);
        if (chosen.empty() || std::ranges::count(chosen, name) > 0)
            tables.push_back(read_table(node, std::move(name)));
    }
    for (const std::string& name : chosen) {
        if (std::ranges::count(names_, name) > 0) continue;
        throw InputError(fmt::format("--table: this scenario has no table {}; {}", in_quotes(name),
                                     suggestion(name, names_)));
    }
    return tables;
}

std::vector<Table> TableReader::ask_one_question(const TableChoice& choice) {
    Sweep sweep{.shared = set_,
                .baseline = read_arm(choice.baseline, "--baseline", false),
                .variant = read_arm(choice.variant, "--variant", true)};
    sweep.shared.insert(workload_.begin(), workload_.end());
    Table question{.name = "custom",
                   .title = {},
                   .measure = read_measure({.scalar = choice.measure.value_or(schema_.measures.front()),
                                            .position = "--measure"}),
                   .cells = cells_of(sweep, {.position = "--variant"})};
    question.title = title_from_arms(question, schema_);
    Table control = control_for(question, schema_);
    return {std::move(question), std::move(control)};
}

/// A known key in the wrong section gets directions, not a guess at its spelling.
void TableReader::allow_only(const Node& section, const std::vector<std::string>& names) const {
    for (const Node& member : section.children) {
        if (std::ranges::find(names, normal_word(member.name)) != names.end()) continue;
        if (find_key(schema_.keys, member.name) != nullptr) {
            member.refuse_name(in_quotes(member.name) +
                               " is a workload key; move it into [workload] or an arm");
        }
        if (find_key(run_keys(), member.name) != nullptr) {
            member.refuse_name(in_quotes(member.name) +
                               " is a run key; move it to the top, above [workload]");
        }
    }
    section.allow_only(names);
}

Layer TableReader::read_layer(const Node& section, bool may_sweep) const {
    if (section.shape != Node::Shape::table) {
        section.refuse(fmt::format("{0} holds keys and values; write {0} = {{ KEY = VALUE }}", section.name));
    }
    allow_only(section, names_of(schema_.keys));
    Layer layer;
    for (const Node& member : section.children) {
        const Key& key = *find_key(schema_.keys, member.name);
        if (!may_sweep && key.type != KeyType::texts && member.shape != Node::Shape::scalar) {
            member.refuse(fmt::format(
                "{}: a baseline takes single values; sweep in the variant or the workload", key.name));
        }
        layer.emplace(key.name, read_assignment(key, member));
    }
    return layer;
}

Layer TableReader::read_arm(const std::vector<std::string>& arguments, const std::string& flag,
                            bool may_sweep) const {
    Node arm = split_overrides(arguments, flag);
    for (Node& member : arm.children) {
        if (find_key(run_keys(), member.name) != nullptr) {
            member.refuse(in_quotes(member.name) +
                          " holds for the whole run, not for one arm; give it with --set");
        }
        if (const Key* key = find_key(schema_.keys, member.name)) {
            Node value = override_value(*key, member);
            value.name = member.name;
            member = std::move(value);
        }
    }
    return read_layer(arm, may_sweep);
}

std::string TableReader::read_measure(const Node& node) const {
    return to_text(
        read_single({.name = "measure", .type = KeyType::word, .help = {}, .words = schema_.measures}, node));
}

std::string TableReader::read_name(const Node& table) {
    if (table.shape != Node::Shape::table) table.refuse("a table starts with [[table]]");
    allow_only(table, {"name", "title", "measure", "workload", "at_most", "baseline", "variant"});
    const Node& written = required(table, "name", "\"my-table\"");
    const std::string name = text_of(written);
    if (trimmed(name).empty()) written.refuse("the name is empty; give the table one");
    if (std::ranges::count(names_, name) > 0) {
        written.refuse(fmt::format("another table is named {}; give each its own name", in_quotes(name)));
    }
    return names_.emplace_back(name);
}

Table TableReader::read_table(const Node& node, std::string name) {
    Table table{.name = std::move(name), .title = {}, .measure = {}, .cells = {}};
    if (const Node* title = node.member("title")) table.title = text_of(*title);
    table.measure = read_measure(required(node, "measure", in_quotes(schema_.measures.front())));

    Sweep sweep{.shared = set_,
                .baseline = read_layer(required(node, "baseline", "{ KEY = VALUE }"), false),
                .variant = read_layer(required(node, "variant", "{ KEY = VALUE }"))};
    const Node* workload = node.member("workload");
    const Layer own = workload != nullptr ? read_layer(*workload) : Layer();
    // What is in a map already stays, so the layers go in from the strongest.
    sweep.shared.insert(own.begin(), own.end());
    sweep.shared.insert(workload_.begin(), workload_.end());
    if (const Node* limits = node.member("at_most")) {
        for (const auto& [key, limit] : read_layer(*limits)) {
            if (hold_to(*limits->member(key), *limit.key, sweep.shared) && set_.contains(key)) {
                remarks_.push_back(fmt::format("the table {} holds {} down to {}, as its at_most says",
                                               in_quotes(table.name), key, to_text(limit.values.front())));
            }
        }
    }
    table.cells = cells_of(sweep, node);

    Layer reaching = set_;
    std::erase_if(reaching, [&](const auto& set) { return !reaches_an_arm(sweep, schema_, set.first); });
    if (is_outdated(table.title, {.own = own, .shared = workload_, .set = reaching}))
        table.title = title_from_arms(table, schema_);
    return table;
}

std::vector<Cell> TableReader::cells_of(const Sweep& sweep, const Node& source) {
    cells_ += count_cells(sweep, schema_);
    if (cells_ > max_cells) {
        source.refuse(fmt::format("this makes {:.0f} cells, past the limit of {}; sweep fewer values", cells_,
                                  max_cells));
    }
    for (const auto& [key, assignment] : set_) {
        if (reaches_an_arm(sweep, schema_, key)) reached_.insert(key);
    }
    return expand(sweep, schema_);
}

}  // namespace fsshare
