#include <algorithm>

#include "fsshare/compare/output.hpp"
#include "fsshare/report/cell_records.hpp"

namespace fsshare {

doc::Records records_of(const Comparison& comparison) {
    const std::vector<std::string> names = parameters_in(comparison.tables);
    std::vector<Fields> rows;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            for (std::size_t file = 0; file < cell.results.size(); ++file) {
                const ComparedResult& result = cell.results[file];
                if (result.cell == nullptr) continue;
                const Report& report = comparison.reports[file];
                const std::string& measure =
                    std::ranges::find(report.tables, table.name, &TableReport::name)->measure;
                Fields& record = rows.emplace_back(
                    record_of(report, table.name, measure, names, cell.parameters, *result.cell));
                record.set("label", comparison.names[file]);

                record.set("change", name_of(result.slowdown));
                add_estimate(record, "change_", quotient_of(result.slowdown));
                record.set("time_change", name_of(result.time));
                add_estimate(record, "time_change_", quotient_of(result.time));
            }
        }
    }
    return records_from(std::move(rows));
}

}  // namespace fsshare
