#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "fsshare/base/text.hpp"
#include "fsshare/report/cell_records.hpp"
#include "fsshare/report/output.hpp"

namespace fsshare {
namespace {

void add_arm(Fields& fields, const std::string& side, const ArmReport& arm) {
    fields.set(side + "_mean_seconds", arm.spread ? arm.spread->mean : Value());
    fields.set(side + "_bytes_per_second", value_or_null(arm.bytes_per_second));
    fields.set(side + "_requests", value_or_null(arm.requests));
    fields.set(side + "_fragments_per_file", value_or_null(arm.layout.fragments_per_file));
    fields.set(side + "_p50_seconds", arm.latency ? arm.latency->p50.count() : Value());
    fields.set(side + "_p99_seconds", arm.latency ? arm.latency->p99.count() : Value());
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
    add_arm(fields, "baseline", cell.baseline);
    add_arm(fields, "variant", cell.variant);
    if (cell.cause) fields.set("cause", *cell.cause);
    for (const Field& field : cell.remedy) fields.set("remedy_" + field.name, field.value);
    for (const auto& [side, arm] : {std::pair{"baseline", &cell.baseline}, {"variant", &cell.variant}}) {
        // `volume_size` is also a key, whose swept values may have a column of that name.
        for (const Field& field : arm->volume)
            fields.set(fmt::format("{}_found_{}", side, field.name), field.value);
        for (const Field& field : arm->background)
            fields.set(fmt::format("{}_background_{}", side, field.name), field.value);
    }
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
