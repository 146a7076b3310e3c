#include "stored_tables.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/result/result_file.hpp"

namespace fsshare {
namespace {

std::string_view last_part_of(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

/// Checked like anything that a user wrote. Keys that are newer than the result get their defaults.
Workload runnable(const Workload& stored, const Schema& schema) {
    Workload workload;
    for (const Key& key : schema.keys) {
        const Value* value = stored.find(key.name);
        if (value == nullptr || std::holds_alternative<std::monostate>(*value)) {
            workload.set(key.name, key.follows.empty() ? default_value(key) : workload.at(key.follows));
        } else {
            const auto* size = std::get_if<Bytes>(value);
            workload.set(key.name,
                         parse_value(key, size != nullptr ? static_cast<std::int64_t>(size->count) : *value));
        }
    }
    return workload;
}

std::vector<std::string> values_in(const Table& table, std::string_view key) {
    std::set<std::string> values;
    for (const Cell& cell : table.cells)
        values.insert({to_text(cell.baseline.at(key)), to_text(cell.variant.at(key))});
    return {values.begin(), values.end()};
}

void require_agreement(const Table& stored, const Scenario& asked,
                       const std::vector<std::string>& overrides) {
    const auto now = std::ranges::find(asked.tables, stored.name, &Table::name);
    if (now == asked.tables.end()) return;
    for (const std::string& set : overrides) {
        const Key* key = find_key(kind_of(asked).schema.keys, set.substr(0, set.find('=')));
        if (key == nullptr || values_in(stored, key->name) == values_in(*now, key->name)) continue;
        throw InputError(fmt::format("in table {}, {} is {}, not {}", in_quotes(stored.name), key->name,
                                     listed(values_in(*now, key->name), "and"),
                                     listed(values_in(stored, key->name), "and")));
    }
}

}  // namespace

Scenario with_stored_tables(Scenario scenario, const std::string& path,
                            const std::vector<std::string>& overrides) {
    // No command is ever taken from a result.
    if (kind_of(scenario).commands_in != nullptr) return scenario;
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return scenario;
    try {
        Input input(path);
        Scenario stored = read_header(input).scenario;
        if (last_part_of(stored.name) != last_part_of(scenario.name) || stored.kind != scenario.kind ||
            std::ranges::equal(stored.tables, scenario.tables, {}, &Table::name, &Table::name)) {
            return scenario;
        }
        const Schema& schema = kind_of(scenario).schema;
        for (Table& table : stored.tables) {
            table.measure = to_text(
                parse_value({.name = "measure", .type = KeyType::word, .help = {}, .words = schema.measures},
                            table.measure));
            for (Cell& cell : table.cells) {
                cell.baseline = runnable(cell.baseline, schema);
                cell.variant = runnable(cell.variant, schema);
            }
            require_agreement(table, scenario, overrides);
        }
        scenario.tables = std::move(stored.tables);
        return scenario;
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot append to {}: {}", path, error.what()));
    }
}

}  // namespace fsshare
