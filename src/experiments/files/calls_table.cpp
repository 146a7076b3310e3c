#include "calls_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/units.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare::files {
namespace {

bool is_queued(const ArmReport& arm) {
    return arm.workload.known<std::string>("engine") == "io_uring";
}

std::vector<doc::Text> row_of(std::vector<doc::Text> row, const std::string& title, const ArmReport& arm) {
    row.push_back({.text = title});
    if (!arm.latency) return row;
    const auto& [p50, p99, p999, longest, percentiles] = *arm.latency;
    for (const Seconds time : {p50, p99, p999, longest}) row.push_back({.text = format_duration(time)});
    row.push_back({.text = is_queued(arm) && arm.depth ? fmt::format("{:.1f}", *arm.depth) : ""});
    row.push_back(
        {.text = is_queued(arm) && arm.completed_switches && arm.submitted_switches
                     ? format_count(*arm.completed_switches) + " of " + format_count(*arm.submitted_switches)
                     : ""});
    if (const std::optional<Interval> ends = stream_ends(arm)) {
        row.push_back(
            {.text = format_duration(Seconds(ends->low)) + " – " + format_duration(Seconds(ends->high))});
    }
    return row;
}

}  // namespace

bool has_concurrent_calls(const TableReport& table) {
    const auto concurrent = [](const ArmReport& arm) {
        return arm.latency && (is_queued(arm) || !arm.streams.empty());
    };
    return std::ranges::any_of(table.cells, [&](const CellReport& cell) {
        return concurrent(cell.baseline) || concurrent(cell.variant);
    });
}

doc::Table calls_table(const TableReport& table) {
    doc::Table calls{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = calls.columns.size();
    calls.columns.push_back({.title = "arm", .align = doc::Align::left});
    for (const char* title : {"p50", "p99", "p99.9", "max", "depth", "file switches", "threads ended"}) {
        calls.columns.push_back({.title = title});
    }
    for (const CellReport& cell : table.cells) {
        if (!cell.baseline.latency) continue;
        std::vector<doc::Text> texts = parameter_texts(cell.parameters);
        texts.resize(parameters);
        const auto [baseline, variant] = arm_titles(table.keys, cell);
        calls.rows.push_back(row_of(texts, baseline, cell.baseline));
        calls.rows.push_back(row_of(std::vector<doc::Text>(parameters), variant, cell.variant));
    }
    return calls;
}

}  // namespace fsshare::files
