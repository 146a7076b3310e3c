#include "fsshare/result/append.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

/// `files is 3, not 2`, for the first that differs. A key that either lacks is newer than the other.
std::optional<std::string> difference(const Fields& stored, const Fields& next) {
    for (const Field& field : next) {
        const Value* before = stored.find(field.name);
        if (before != nullptr && *before != field.value) {
            return fmt::format("{} is {}, not {}", field.name, to_text(field.value), to_text(*before));
        }
    }
    return std::nullopt;
}

void require_equal(const Fields& stored, const Fields& next, const std::string& where = {}) {
    if (const auto found = difference(stored, next)) throw InputError(where + *found);
}

Fields outline_of(const Table& table) {
    return {{.name = "name", .value = table.name},
            {.name = "measure", .value = table.measure},
            {.name = "figure", .value = table.compared.reading},
            {.name = "the number of cells", .value = static_cast<std::int64_t>(table.cells.size())}};
}

/// Keys that the stored result does not know must be at their defaults.
Workload with_defaults(const Workload& stored, Workload defaults) {
    for (const Field& field : stored) defaults.set(field.name, field.value);
    return defaults;
}

void require_same_cells(const ResultHeader& stored, const ResultHeader& next, std::size_t index) {
    const Table& before = stored.scenario.tables[index];
    const Table& now = next.scenario.tables[index];
    const std::string where = fmt::format("in table {}, ", in_quotes(before.name));
    require_equal(outline_of(before), outline_of(now), where);
    for (std::size_t cell = 0; cell < now.cells.size(); ++cell) {
        require_equal(with_defaults(before.cells[cell].baseline, next.scenario.defaults),
                      now.cells[cell].baseline, where);
        require_equal(with_defaults(before.cells[cell].variant, next.scenario.defaults),
                      now.cells[cell].variant, where);
        if (!same_trials(stored.pairings[index][cell], next.pairings[index][cell])) {
            throw InputError(where + "other cells can run here now");
        }
    }
}

Fields target_of(const ResultHeader& header) {
    Fields facts = storage_facts(header.host);
    facts.set("the directory", header.host.directory);
    facts.set("caching by a loop device", header.host.device && header.host.device->cached_loop);
    facts.set("the machine", header.host.machine.name);
    facts.set("the number of ranks",
              static_cast<std::int64_t>(std::max<std::size_t>(header.host.clients.size(), 1)));
    facts.set("the kind", header.scenario.kind);
    facts.set("stall", format_duration(header.scenario.stall));
    Texts tables;
    for (const Table& table : header.scenario.tables) tables.push_back(table.name);
    facts.set("the list of tables", "[" + join(tables, ", ") + "]");
    return facts;
}

Fields circumstances_of(const ResultHeader& header) {
    const Scenario& scenario = header.scenario;
    return {{.name = "the kernel", .value = header.host.machine.kernel},
            {.name = "fsshare", .value = header.tool_version},
            {.name = "cpu", .value = scenario.cpus.empty() ? "unpinned" : format_cpu_list(scenario.cpus)},
            {.name = "priority", .value = scenario.realtime ? "realtime" : "normal"}};
}

}  // namespace

std::vector<Note> check_appendable(const ResultHeader& stored, const ResultHeader& next) {
    require_equal(target_of(stored), target_of(next));
    for (std::size_t index = 0; index < next.scenario.tables.size(); ++index) {
        require_same_cells(stored, next, index);
    }

    std::vector<Note> notes;
    const Fields before = circumstances_of(stored);
    for (const Field& field : circumstances_of(next)) {
        if (const auto found = difference(before, {field})) {
            notes.push_back(
                {.code = "changed"_code, .message = fmt::format("In an appended execution, {}.", *found)});
        }
    }
    if (stored.scenario.threshold != next.scenario.threshold) {
        notes.push_back(
            {.code = "changed"_code,
             .message = fmt::format("An appended execution asked for another threshold; verdicts keep to {}.",
                                    format_percent(stored.scenario.threshold))});
    }
    return notes;
}

}  // namespace fsshare
