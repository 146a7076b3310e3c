#include "fsshare/scenario/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "overrides.hpp"
#include "sweep.hpp"

namespace fsshare {
namespace {

std::vector<std::string> operator+(std::vector<std::string> a, const std::vector<std::string>& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Fields read_run_keys(const Node& root, const Node& overrides) {
    Fields run;
    for (const Key& key : run_keys()) {
        run.set(key.name, default_value(key));
        if (const Node* written = root.member(key.name)) run.set(key.name, read_single(key, *written));
        if (const Node* set = overrides.member(key.name)) {
            run.set(key.name, read_single(key, override_value(key, *set)));
        }
    }
    return run;
}

/// Where a run key got its value.
const Node& source_of(std::string_view key, const Node& root, const Node& overrides) {
    if (const Node* set = overrides.member(key)) return *set;
    const Node* written = root.member(key);
    return written != nullptr ? *written : root;
}

const Schema& schema_for(const Node& root, const Node& overrides, const std::string& kind,
                         std::span<const Schema> schemas) {
    std::vector<std::string> kinds;
    for (const Schema& schema : schemas) {
        if (schema.kind == normal_word(kind)) return schema;
        kinds.emplace_back(schema.kind);
    }
    source_of("kind", root, overrides)
        .refuse(fmt::format("kind: {} is not a choice; {}", in_quotes(kind), suggestion(kind, kinds)));
}

/// Reads the parts of a scenario whose keys depend on its kind.
class TableReader {
public:
    TableReader(const Schema& schema, const Node& root, const Node& overrides)
        : schema_(schema), root_(root), overrides_(overrides) {
        allow_only(root, names_of(run_keys()) + std::vector<std::string>{"workload", "table"});
        overrides.allow_only(names_of(run_keys()) + names_of(schema.keys));
        if (const Node* workload = root.member("workload")) workload_ = read_layer(*workload);
        for (const Key& key : schema.keys) {
            if (const Node* set = overrides.member(key.name)) {
                set_.emplace(key.name, read_assignment(key, override_value(key, *set)));
            }
        }
    }

    std::vector<Table> read_tables() {
        const Node* list = root_.member("table");
        if (list != nullptr && list->shape != Node::Shape::list) {
            list->refuse_name("a table starts with [[table]], in double brackets");
        }
        if (list == nullptr || list->children.empty()) {
            root_.refuse(
                "there is no [[table]], so nothing to compare; see `fsshare scenarios interleave-32k`");
        }
        std::vector<Table> tables;
        for (const Node& node : list->children) tables.push_back(read_table(node));
        for (const auto& [name, assignment] : set_) {
            if (reached_.contains(name)) continue;
            overrides_.member(name)->refuse(fmt::format(
                "every arm overrides {}, so this would change nothing; edit the tables instead", name));
        }
        return tables;
    }

private:
    /// A known key in the wrong section gets directions, not a guess at its spelling.
    void allow_only(const Node& section, const std::vector<std::string>& names) const {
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

    [[nodiscard]] Layer read_layer(const Node& section, bool may_sweep = true) const {
        if (section.shape != Node::Shape::table) {
            section.refuse(
                fmt::format("{0} holds keys and values; write {0} = {{ KEY = VALUE }}", section.name));
        }
        allow_only(section, names_of(schema_.keys));
        Layer layer;
        for (const Node& member : section.children) {
            const Key& key = *find_key(schema_.keys, member.name);
            if (!may_sweep && member.shape != Node::Shape::scalar) {
                member.refuse(fmt::format(
                    "{}: a baseline takes single values; sweep in the variant or the workload", key.name));
            }
            layer.emplace(key.name, read_assignment(key, member));
        }
        return layer;
    }

    static const Node& required(const Node& table, std::string_view name, std::string_view example) {
        const Node* member = table.member(name);
        if (member == nullptr) {
            table.refuse(fmt::format("this table has no {0}; add {0} = {1}", name, example));
        }
        return *member;
    }

    static std::string text_of(const Node& node) {
        return to_text(read_single({.name = node.name, .type = KeyType::text, .help = {}}, node));
    }

    [[nodiscard]] Sweep read_sweep(const Node& table) const {
        Sweep sweep{.shared = set_,
                    .baseline = read_layer(required(table, "baseline", "{ KEY = VALUE }"), false),
                    .variant = read_layer(required(table, "variant", "{ KEY = VALUE }"))};
        // What is in a map already stays, so the layers go in from the strongest.
        if (const Node* own = table.member("workload")) sweep.shared.merge(read_layer(*own));
        sweep.shared.insert(workload_.begin(), workload_.end());
        return sweep;
    }

    Table read_table(const Node& node) {
        if (node.shape != Node::Shape::table) node.refuse("a table starts with [[table]]");
        allow_only(node, {"name", "title", "measure", "workload", "baseline", "variant"});

        Table table;
        const Node& name = required(node, "name", "\"my-table\"");
        table.name = text_of(name);
        if (trimmed(table.name).empty()) name.refuse("the name is empty; give the table one");
        if (!names_.insert(table.name).second) {
            name.refuse(
                fmt::format("another table is named {}; give each its own name", in_quotes(table.name)));
        }
        if (const Node* title = node.member("title")) table.title = text_of(*title);
        const Key measure{.name = "measure", .type = KeyType::word, .help = {}, .words = schema_.measures};
        table.measure =
            to_text(read_single(measure, required(node, "measure", in_quotes(schema_.measures.front()))));

        const Sweep sweep = read_sweep(node);
        cells_ += count_cells(sweep, schema_);
        if (cells_ > max_cells) {
            node.refuse(fmt::format("this makes {:.0f} cells, past the limit of {}; sweep fewer values",
                                    cells_, max_cells));
        }
        table.cells = expand(sweep, schema_);
        for (const auto& [key, assignment] : set_) {
            if (reaches_an_arm(sweep, schema_, key)) reached_.insert(key);
        }
        return table;
    }

    const Schema& schema_;
    const Node& root_;
    const Node& overrides_;
    Layer workload_;
    Layer set_;
    std::set<std::string_view> reached_;
    std::set<std::string> names_;
    double cells_ = 0;
};

}  // namespace

Scenario load_scenario(const ScenarioText& text, const std::vector<std::string>& overrides,
                       std::span<const Schema> schemas) {
    if (text.toml.size() > max_scenario_size.count) {
        throw InputError(
            fmt::format("{} is larger than the limit of {} for a scenario; is it the right file?",
                        text.origin, exact_size(max_scenario_size)));
    }
    const Node root = parse_toml(text.toml, text.origin);
    const Node set = split_overrides(overrides);
    const Fields run = read_run_keys(root, set);
    const Schema& schema = schema_for(root, set, run.get<std::string>("kind"), schemas);
    Scenario scenario{
        .name = text.name,
        .title = run.known<std::string>("title").value_or(""),
        .description = run.known<std::string>("description").value_or(""),
        .kind = std::string(schema.kind),
        .rounds = run.get<std::int64_t>("rounds"),
        .warmup = run.get<std::int64_t>("warmup"),
        .threshold = run.get<double>("threshold"),
        .seed = static_cast<std::uint64_t>(run.known<std::int64_t>("seed").value_or(draw_number())),
        .defaults = expand({}, schema).front().baseline,
        .tables = TableReader(schema, root, set).read_tables(),
        .executions = run.get<std::int64_t>("executions"),
        .precision = run.known<double>("precision"),
        .realtime = run.get<std::string>("priority") == "realtime"};
    if (const auto limit = run.known<double>("time_limit")) scenario.time_limit = Seconds(*limit);
    if (const auto& cpus = run.get<std::string>("cpu"); cpus != "any") scenario.cpus = parse_cpu_list(cpus);
    if (const auto& names = run.get<std::string>("counters"); names != "none") {
        for (const std::string_view name : split(names, ',')) scenario.counters.emplace_back(name);
    }
    if (scenario.precision && !scenario.time_limit) {
        source_of(set.member("time_limit") != nullptr ? "time_limit" : "precision", root, set)
            .refuse(
                "precision needs a time_limit, as noise may never allow it; add --set time_limit=5min, or "
                "--set precision=off");
    }
    return scenario;
}

}  // namespace fsshare
