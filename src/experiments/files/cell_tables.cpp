#include "cell_tables.hpp"

#include "arm_figures.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/grid.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare::files {
namespace {

using doc::Align;
using doc::Text;
using doc::Tone;

std::string requests_of(const ArmReport& arm) {
    const std::optional<double> requests = arm.figures.number("requests");
    return requests ? format_count(*requests) : "–";
}

Text requests_text(const CellReport& cell) {
    if (!cell.baseline.figures.number("requests") || !cell.variant.figures.number("requests"))
        return {.text = "–"};
    return {.text = requests_of(cell.baseline) + " → " + requests_of(cell.variant)};
}

Text strip_of(const ArmReport& arm) {
    return {.text = arm.figures.known<std::string>("strip").value_or(""), .tone = Tone::letters};
}

Text strip_text(const CellReport& cell) {
    return strip_of(cell.variant);
}

/// A cell takes a line for each arm.
doc::Table rows_of(const TableReport& table) {
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.insert(rows.columns.end(),
                        {{.title = "slowdown (95%)", .align = Align::left},
                         {.title = "arm", .align = Align::left},
                         {.title = "MiB/s"},
                         {.title = "p99", .fit = doc::Fit::drop},
                         {.title = "requests"},
                         {.title = "frag/file"},
                         {.title = "on disk", .align = Align::left, .fit = doc::Fit::thin}});
    const auto add_line = [&](std::vector<Text> row, const Text& figure) -> std::vector<Text>& {
        row.resize(parameters);
        row.push_back(figure);
        return rows.rows.emplace_back(std::move(row));
    };
    const auto add_arm = [](std::vector<Text>& row, const std::string& title, const ArmReport& arm) {
        row.insert(row.end(), {{.text = title},
                               {.text = bare_rate(arm)},
                               {.text = p99_of(arm)},
                               {.text = requests_of(arm)},
                               {.text = fragments_of(arm)},
                               strip_of(arm)});
    };
    for (const CellReport& cell : table.cells) {
        const auto [baseline, variant] = arm_titles(table.keys, cell);
        add_arm(add_line(parameter_texts(cell.parameters), ratio_and_verdict(cell)), baseline, cell.baseline);
        add_arm(add_line({}, interval_text(cell)), variant, cell.variant);
        add_line({}, remark_text(cell));
        for (const std::string& flag : cell.flags) add_line({}, {.text = "! " + flag, .tone = Tone::caution});
    }
    return rows;
}

}  // namespace

void add_cells(doc::Document& document, const TableReport& table) {
    const auto caption = [&document](std::string text) {
        document.emplace_back(caption_of(std::move(text)));
    };
    if (const std::optional<Grid> grid = grid_of(table)) {
        caption("Slowdown and 95% interval, by " + column_title(grid->across_key));
        document.emplace_back(draw(*grid, {ratio_and_verdict, interval_text, remark_text, flags_text}));
        caption("Throughput, p99 of a call and device requests, by " + column_title(grid->across_key));
        document.emplace_back(draw(*grid, {rates_text, p99_text, requests_text}));
        caption("Fragments per file, and the variant on disk, by " + column_title(grid->across_key));
        document.emplace_back(draw(*grid, {fragments_text, strip_text}));
    } else {
        document.emplace_back(rows_of(table));
    }
}

}  // namespace fsshare::files
