// The rows of a report and of a comparison, which share their columns.

#include <algorithm>
#include <numeric>

#include "cell_records.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/views/comparison_view.hpp"
#include "fsshare/views/report_view.hpp"

namespace fsshare {
namespace {

using Row = doc::Records::Row;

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
    fields.set("rounds", static_cast<std::int64_t>(cell.baseline.values.size()));
    fields.set("ratio_of_means", cell.ratio_of_means ? cell.ratio_of_means->ratio : Value());
    fields.set("deviation", cell.ratio_of_means ? value_or_null(cell.ratio_of_means->deviation) : Value());
    add_arm(fields, "baseline", cell.baseline);
    add_arm(fields, "variant", cell.variant);
    return fields;
}

template <typename Tables>
std::vector<std::string> parameters_in(const Tables& tables) {
    std::vector<std::string> names;
    for (const auto& table : tables) {
        for (const Field& field : table.cells.front().parameters) {
            if (std::ranges::count(names, field.name) == 0) names.push_back(field.name);
        }
    }
    return names;
}

/// A key that only another table sweeps still has its value here, if both arms agree on it.
Value parameter_of(const std::string& name, const Fields& parameters, const CellReport& cell) {
    if (const Value* swept = parameters.find(name)) return *swept;
    const Value* baseline = cell.baseline.workload.find(name);
    const Value* variant = cell.variant.workload.find(name);
    return baseline != nullptr && variant != nullptr && *baseline == *variant ? *variant : Value();
}

template <typename Table>
Fields record_of(const Report& report, const Table& table, const std::vector<std::string>& names,
                 const Fields& parameters, const CellReport& cell) {
    Fields record{{.name = "label", .value = report.run.label},
                  {.name = "table", .value = table.name},
                  {.name = "measure", .value = table.measure}};
    for (const std::string& name : names) record.set(name, parameter_of(name, parameters, cell));
    for (const Field& field : figures_of(cell, report)) record.set(field.name, field.value);
    return record;
}

}  // namespace

void add_estimate(Fields& record, const std::string& prefix, const std::optional<RatioEstimate>& estimate) {
    record.set(prefix + "ratio", estimate ? estimate->ratio : Value());
    record.set(prefix + "low", estimate && estimate->interval ? estimate->interval->low : Value());
    record.set(prefix + "high", estimate && estimate->interval ? estimate->interval->high : Value());
}

doc::Records records_from(std::vector<Fields> rows) {
    doc::Records records;
    if (!rows.empty()) {
        for (const Field& field : rows.front()) records.columns.push_back(field.name);
    }
    records.rows = [rows = std::move(rows)](const doc::Records::Take& take) {
        for (const Fields& fields : rows) {
            Row row;
            for (const Field& field : fields) row.push_back(field.value);
            take(row);
        }
    };
    return records;
}

doc::Records records_of(const Report& report) {
    const std::vector<std::string> names = parameters_in(report.tables);
    std::vector<Fields> rows;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            rows.push_back(record_of(report, table, names, cell.parameters, cell));
        }
    }
    return records_from(std::move(rows));
}

doc::Records records_of(const Comparison& comparison) {
    const std::vector<std::string> names = parameters_in(comparison.tables);
    std::vector<Fields> rows;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            for (std::size_t file = 0; file < cell.results.size(); ++file) {
                const ComparedResult& result = cell.results[file];
                if (result.cell == nullptr) continue;
                Fields& record = rows.emplace_back(
                    record_of(comparison.reports[file], table, names, cell.parameters, *result.cell));
                record.set("label", comparison.names[file]);
                record.set("measure",
                           std::ranges::find(comparison.reports[file].tables, table.name, &TableReport::name)
                               ->measure);
                record.set("change", result.change ? std::string(name_of_change(*result.change)) : Value());
                add_estimate(record, "change_", result.over_reference);
            }
        }
    }
    return records_from(std::move(rows));
}

}  // namespace fsshare
