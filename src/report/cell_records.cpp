#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "fsshare/base/text.hpp"
#include "fsshare/report/cell_records.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/rules.hpp"

namespace fsshare {
namespace {

/// Those that every report has come first, so that they keep their places.
void add_columns(Fields& fields, const CellReport& cell, Figures figures, bool of_every_report) {
    for (const auto& [side, arm] : {std::pair{"baseline", &cell.baseline}, {"variant", &cell.variant}}) {
        if (of_every_report) {
            fields.set(fmt::format("{}_mean{}", side, cell.compared.unit == Unit::seconds ? "_seconds" : ""),
                       arm->spread ? arm->spread->mean : Value());
        }
        for (const Figure& figure : figures) {
            const Value* const value = arm->figures.find(figure.name);
            if (value != nullptr && !figure.column.empty() &&
                (figure.presence == Presence::always) == of_every_report)
                fields.set(fmt::format("{}_{}", side, figure.column), *value);
        }
    }
}

Fields figures_of(const CellReport& cell, const Report& report) {
    Fields fields;
    add_estimate(fields, "", cell.estimate);
    fields.set("verdict", report.published ? "published" : std::string(name_of(cell.verdict)));
    fields.set("control", cell.control);
    fields.set("flags", join(cell.flags, " "));
    fields.set("reason", value_or_null(cell.reason));
    fields.set("executions", static_cast<std::int64_t>(cell.rounds.size()));
    fields.set("rounds", static_cast<std::int64_t>(cell.baseline.values.size() - count_repeats(cell)));
    fields.set("ratio_of_means", cell.ratio_of_means ? cell.ratio_of_means->ratio : Value());
    fields.set("deviation", cell.ratio_of_means ? value_or_null(cell.ratio_of_means->deviation) : Value());
    add_columns(fields, cell, report.rules->declared().figures, true);
    if (!cell.compared.is_time()) fields.set("figure", cell.compared.name);
    if (cell.cause) fields.set("cause", *cell.cause);
    for (const Field& field : cell.remedy) fields.set("remedy_" + field.name, field.value);
    add_columns(fields, cell, report.rules->declared().figures, false);
    return fields;
}

}  // namespace

void add_estimate(Fields& record, const std::string& prefix, const std::optional<RatioEstimate>& estimate) {
    record.set(prefix + "ratio", estimate ? estimate->ratio : Value());
    record.set(prefix + "low", estimate && estimate->interval ? estimate->interval->low : Value());
    record.set(prefix + "high", estimate && estimate->interval ? estimate->interval->high : Value());
}

Value parameter_of(const std::string& name, const Fields& parameters, const CellReport& cell) {
    if (const Value* swept = parameters.find(name)) return *swept;
    const Value* baseline = cell.baseline.workload.find(name);
    const Value* variant = cell.variant.workload.find(name);
    return baseline != nullptr && variant != nullptr && *baseline == *variant ? *variant : Value();
}

Fields record_of(const Report& report, const std::string& table, const std::string& measure,
                 const std::vector<std::string>& names, const Fields& parameters, const CellReport& cell) {
    Fields record{{.name = "label", .value = report.run.label},
                  {.name = "table", .value = table},
                  {.name = "measure", .value = measure}};
    for (const std::string& name : names) record.set(name, parameter_of(name, parameters, cell));
    for (const Field& field : figures_of(cell, report)) record.set(field.name, field.value);
    return record;
}

doc::Records records_of(const Report& report) {
    const std::vector<std::string> names = parameters_in(report.tables);
    std::vector<Fields> rows;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            rows.push_back(record_of(report, table.name, table.measure, names, cell.parameters, cell));
        }
    }
    return records_from(std::move(rows));
}

}  // namespace fsshare
