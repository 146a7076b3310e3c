#include "counters_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/units.hpp"
#include "fsshare/os/perf_counters.hpp"
#include "fsshare/os/topdown.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

std::string counter_text(const ArmReport& arm, const std::string& name) {
    const std::optional<double> count = arm.figures.number("counters." + name);
    if (!count) return "unavailable";
    if (std::ranges::count(topdown_shares, name) > 0) return fmt::format("{:.1f}%", *count * 100);
    if (counts_nanoseconds(name)) return format_duration(Seconds(*count / 1e9));
    return *count < 100 ? fmt::format("{:.3g}", *count) : format_count(*count);
}

}  // namespace

doc::Table counters_table(const TableReport& table) {
    doc::Table counters{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = counters.columns.size();
    counters.columns.push_back({.title = "counter", .align = doc::Align::left});
    counters.columns.insert(counters.columns.end(), {{.title = "baseline"}, {.title = "variant"}});
    for (const CellReport& cell : table.cells) {
        std::vector<doc::Text> row = parameter_texts(cell.parameters);
        for (const Field& counter : cell.baseline.group("counters")) {
            row.resize(parameters);
            row.insert(row.end(), {{.text = counter.name},
                                   {.text = counter_text(cell.baseline, counter.name)},
                                   {.text = counter_text(cell.variant, counter.name)}});
            counters.rows.push_back(std::exchange(row, {}));
        }
    }
    return counters;
}

}  // namespace fsshare
