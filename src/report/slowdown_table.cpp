#include "slowdown_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "counters_table.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_figures.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/grid.hpp"
#include "fsshare/report/phrases.hpp"
#include "spread_table.hpp"

namespace fsshare {
namespace {

using doc::Tone;

constexpr std::size_t most_cells_unfolded = 3;

std::string describe_table(const TableReport& table) {
    // Of all cells, one whose arms differ most: a variant's list may include the baseline's value.
    const CellReport& cell =
        *std::ranges::max_element(table.cells, {}, [&table](const CellReport& candidate) {
            return differing_keys(table.keys, candidate.baseline.workload, candidate.variant.workload).size();
        });
    return fmt::format(
        "measure: {} · {}", table.measure,
        describe_arms(table.keys, cell.baseline.workload, cell.variant.workload, cell.parameters));
}

std::vector<ShownCell> shown_cells(const TableReport& table) {
    std::vector<ShownCell> cells;
    cells.reserve(table.cells.size());
    for (const CellReport& cell : table.cells) {
        cells.push_back({.entrant = "", .parameters = cell.parameters, .cell = cell});
    }
    return cells;
}

void add_title(doc::Document& document, const TableReport& table, const Fields& settings) {
    document.emplace_back(doc::Heading{table.heading()});
    document.emplace_back(
        caption_of(describe_table(table) + (settings.empty() ? "" : " · " + to_text(settings)), true));
}

void add_reasons(doc::Document& document, const TableReport& table) {
    std::map<std::string, std::vector<const CellReport*>> by_reason;
    for (const CellReport& cell : table.cells) {
        if (cell.reason) by_reason[*cell.reason].push_back(&cell);
    }
    for (const auto& [reason, cells] : by_reason) {
        const bool named = cells.size() == 1 && !cells.front()->parameters.empty();
        document.emplace_back(doc::Paragraph{
            .text = fmt::format("No figure for {}: {}.",
                                named ? to_text(cells.front()->parameters) : counted(cells.size(), "cell"),
                                reason),
            .tone = Tone::caution,
            .attached = true});
    }
}

}  // namespace

void add_published_table(doc::Document& document, const TableReport& table, const Fields& settings,
                         doc::Medium medium) {
    add_title(document, table, settings);
    if (medium == doc::Medium::web) add_overview(document, table.keys, shown_cells(table));
    const std::optional<Grid> grid = grid_of(table);
    if (!grid) {
        doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
        rows.columns.push_back({.title = "ratio of means ± standard deviation", .align = doc::Align::left});
        for (const CellReport& cell : table.cells) {
            std::vector<doc::Text>& row = rows.rows.emplace_back(parameter_texts(cell.parameters));
            row.resize(rows.columns.size() - 1);
            row.push_back(published_text(cell));
        }
        document.emplace_back(std::move(rows));
        return;
    }
    document.emplace_back(
        caption_of("Ratio of means ± propagated standard deviation, by " + column_title(grid->across_key)));
    document.emplace_back(draw(*grid, {published_text}));
}

void add_slowdown_table(doc::Document& document, const ReportRules& rules, const TableReport& table,
                        const Fields& settings, const ReportDetails& details, doc::Medium medium) {
    add_title(document, table, settings);
    if (medium == doc::Medium::web) add_overview(document, table.keys, shown_cells(table));
    rules.add_cells(document, table);
    add_reasons(document, table);
    const bool several =
        std::ranges::any_of(table.cells, [](const CellReport& cell) { return cell.rounds.size() > 1; });
    add_measurements(document, rules, table,
                     {.latency = details.all || details.latency || rules.latencies_matter(table),
                      .spread = details.spread || several});
    if (medium == doc::Medium::web)
        add_distributions(document, table.keys, shown_cells(table), table.cells.size() > most_cells_unfolded);
}

void add_measurements(doc::Document& document, const ReportRules& rules, const TableReport& table,
                      const ReportDetails& details) {
    if (details.spread) {
        document.emplace_back(caption_of("The spread of the times, with 95% bootstrap intervals"));
        document.emplace_back(spread_table(table));
    }
    if (doc::Table counters = counters_table(table); !counters.rows.empty()) {
        document.emplace_back(caption_of("Counters, for the work that a time stands for"));
        document.emplace_back(std::move(counters));
    }
    if (details.latency) add_figure_table(document, calls_caption, rules.declared().figures, table);
}

}  // namespace fsshare
