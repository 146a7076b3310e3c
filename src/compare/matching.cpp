#include "matching.hpp"

#include <algorithm>
#include <map>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/report/rules.hpp"

namespace fsshare {
namespace {

constexpr std::string_view baseline_prefix = "baseline_";

using Tables = std::vector<const TableReport*>;

/// Published tables and older results name fewer keys; the rest were at their defaults.
Value setting(const Workload& arm, const std::string& key, const Report& own,
              std::span<const Report> reports) {
    if (const Value* value = arm.find(key)) return *value;
    if (const Value* followed = arm.find(key_followed_by(own.rules->declared().keys, key))) return *followed;
    if (const Value* value = own.run.scenario.defaults.find(key)) return *value;
    for (const Report& report : reports) {
        if (const Value* value = report.run.scenario.defaults.find(key)) return *value;
    }
    return {};
}

/// A swept key, and where a file that does not sweep it has its value.
struct SweptKey {
    std::string parameter;
    std::string key;
    bool in_baseline;
};

std::vector<SweptKey> swept_keys(const Tables& tables) {
    std::vector<SweptKey> keys;
    for (const TableReport* table : tables) {
        if (table == nullptr) continue;
        for (const Field& field : table->cells.front().parameters) {
            if (std::ranges::count(keys, field.name, &SweptKey::parameter) > 0) continue;
            const auto in_variant = [&field](const CellReport& cell) {
                const Value* own = cell.variant.workload.find(field.name);
                const Value* swept = cell.parameters.find(field.name);
                return own != nullptr && swept != nullptr && *own == *swept;
            };
            keys.push_back({.parameter = field.name,
                            .key = field.name.substr(
                                field.name.starts_with(baseline_prefix) ? baseline_prefix.size() : 0),
                            .in_baseline = !std::ranges::all_of(table->cells, in_variant)});
        }
    }
    return keys;
}

std::vector<ComparedCell> match_cells(const Tables& tables, std::span<const Report> reports) {
    const std::vector<SweptKey> keys = swept_keys(tables);
    std::vector<ComparedCell> cells;
    // A list may hold a value twice; the second matches the second.
    std::map<std::pair<std::string, std::size_t>, std::size_t> places;
    for (std::size_t file = 0; file < tables.size(); ++file) {
        if (tables[file] == nullptr) continue;
        std::map<std::string, std::size_t> seen;
        for (const CellReport& cell : tables[file]->cells) {
            Fields parameters;
            for (const auto& [parameter, key, in_baseline] : keys) {
                const Value* swept = cell.parameters.find(parameter);
                parameters.set(parameter, swept != nullptr
                                              ? *swept
                                              : setting((in_baseline ? cell.baseline : cell.variant).workload,
                                                        key, reports[file], reports));
            }
            const std::string identity = to_text(parameters);
            const auto [place, is_new] = places.try_emplace({identity, seen[identity]++}, cells.size());
            if (is_new) {
                cells.push_back(
                    {.parameters = parameters, .results = std::vector<ComparedResult>(tables.size())});
            }
            cells[place->second].results[file].cell = &cell;
        }
    }
    return cells;
}

Tables tables_named(const std::string& name, std::span<const Report> reports) {
    Tables tables;
    for (const Report& report : reports) {
        const auto found = std::ranges::find(report.tables, name, &TableReport::name);
        tables.push_back(found != report.tables.end() ? &*found : nullptr);
        if (tables.back() == nullptr) continue;
        const TableReport* first =
            *std::ranges::find_if(tables, [](const TableReport* table) { return table != nullptr; });
        if (first->cells.front().compared != found->cells.front().compared) {
            throw InputError("the table " + in_quotes(name) +
                             " does not compare the same figure in all of them");
        }
    }
    return tables;
}

Fields facts_of(const Report& report) {
    const Host& host = report.run.host;
    const Scenario& scenario = report.run.scenario;
    Fields facts = storage_facts(host);
    facts.set("kernel", host.machine.kernel);
    facts.set("machine", host.machine.name);
    facts.set("processor", value_or_null(host.machine.processor));
    facts.set("cpu", scenario.cpus.empty() ? "any" : format_cpu_list(scenario.cpus));
    facts.set("priority", scenario.realtime ? "realtime" : "normal");
    return facts;
}

/// A value for each file. A file that lacks the cell or the fact has none, and never counts as differing.
using Column = std::vector<std::optional<Value>>;

bool differs(const Column& column) {
    const auto first = std::ranges::find_if(column, [](const auto& value) { return value.has_value(); });
    return std::any_of(first, column.end(), [&first](const auto& value) { return value && value != *first; });
}

void add_once(std::vector<Difference>& differences, const std::string& what, const Column& column,
              bool in_workload = true) {
    const auto is_same = [&](const Difference& known) {
        return known.what == what && known.in_workload == in_workload;
    };
    if (!differs(column) || std::ranges::any_of(differences, is_same)) return;
    Difference& difference =
        differences.emplace_back(Difference{.what = what, .values = {}, .in_workload = in_workload});
    for (const std::optional<Value>& value : column) difference.values.push_back(value.value_or(Value()));
}

void add_fullness(std::vector<Difference>& differences, std::span<const Report> reports) {
    constexpr double least_gap = 0.1;
    Column column;
    std::vector<double> known;
    for (const Report& report : reports) {
        const std::optional<double> used = share_in_use(report.run);
        column.push_back(used ? std::optional<Value>(*used) : std::nullopt);
        if (used) known.push_back(*used);
    }
    if (!known.empty() && std::ranges::max(known) - std::ranges::min(known) > least_gap - 1e-9)
        add_once(differences, "fullness", column, false);
}

void add_workload_differences(std::vector<Difference>& differences, const ComparedCell& cell, Keys keys,
                              std::span<const Report> reports) {
    const auto column = [&](const std::string& key, ArmReport CellReport::* arm) {
        Column values(reports.size());
        for (std::size_t file = 0; file < reports.size(); ++file) {
            if (const CellReport* own = cell.results[file].cell) {
                values[file] = setting((own->*arm).workload, key, reports[file], reports);
            }
        }
        return values;
    };
    const auto has_it = [](const ComparedResult& result) {
        return result.cell != nullptr ? result.cell->variant.workload.size() : 0;
    };
    const CellReport* fullest = std::ranges::max(cell.results, {}, has_it).cell;
    if (fullest == nullptr) return;
    for (const Field& field : fullest->variant.workload) {
        const Column baselines = column(field.name, &CellReport::baseline);
        const Column variants = column(field.name, &CellReport::variant);
        const std::string followed(key_followed_by(keys, field.name));
        if (!followed.empty() && baselines == variants &&
            variants == column(followed, &CellReport::variant)) {
            continue;
        }
        if (baselines == variants) {
            add_once(differences, field.name, variants);
        } else {
            add_once(differences, "baseline_" + field.name, baselines);
            add_once(differences, "variant_" + field.name, variants);
        }
    }
}

}  // namespace

std::vector<ComparedTable> match_tables(std::span<const Report> reports) {
    std::vector<ComparedTable> matched;
    for (const Report& report : reports) {
        for (const TableReport& table : report.tables) {
            if (std::ranges::count(matched, table.name, &ComparedTable::name) > 0) continue;
            matched.push_back({.name = table.name,
                               .heading = table.heading(),
                               .measure = table.measure,
                               .cells = match_cells(tables_named(table.name, reports), reports),
                               .keys = table.keys});
        }
    }
    return matched;
}

std::vector<Difference> differences_between(std::span<const Report> reports,
                                            const std::vector<ComparedTable>& tables) {
    std::vector<Difference> differences;
    for (const Field& fact : facts_of(reports.front())) {
        Column column;
        for (const Report& report : reports) {
            column.push_back(report.published ? std::nullopt : std::optional(facts_of(report).at(fact.name)));
        }
        add_once(differences, fact.name, column, false);
    }
    for (const ComparedTable& table : tables) {
        Column measures;
        for (const TableReport* own : tables_named(table.name, reports)) {
            measures.push_back(own != nullptr ? std::optional<Value>(own->measure) : std::nullopt);
        }
        add_once(differences, "measure", measures);
        for (const ComparedCell& cell : table.cells) {
            if (cell.files_that_have_it() > 1)
                add_workload_differences(differences, cell, table.keys, reports);
        }
    }
    add_fullness(differences, reports);
    return differences;
}

}  // namespace fsshare
