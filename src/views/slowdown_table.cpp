#include "slowdown_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "calls_table.hpp"
#include "cell_figures.hpp"
#include "cell_texts.hpp"
#include "counters_table.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "phrases.hpp"
#include "spread_table.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Text;
using doc::Tone;

constexpr std::size_t max_grid_columns = 6;
constexpr std::size_t most_cells_unfolded = 3;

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
        const auto [baseline, variant] = arm_titles(cell);
        add_arm(add_line(parameter_texts(cell.parameters), ratio_and_verdict(cell)), baseline, cell.baseline);
        add_arm(add_line({}, interval_text(cell)), variant, cell.variant);
        add_line({}, remark_text(cell));
        for (const std::string& flag : cell.flags) add_line({}, {.text = "! " + flag, .tone = Tone::caution});
    }
    return rows;
}

/// A cell takes one line.
doc::Table timed_rows_of(const TableReport& table) {
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.insert(rows.columns.end(), {{.title = "baseline"},
                                             {.title = "variant"},
                                             {.title = "slowdown", .align = Align::left},
                                             {.title = "95%", .align = Align::left},
                                             {.title = "", .align = Align::left, .fit = doc::Fit::drop},
                                             {.title = "", .align = Align::left}});
    for (const CellReport& cell : table.cells) {
        std::vector<Text>& row = rows.rows.emplace_back(parameter_texts(cell.parameters));
        row.resize(parameters);
        row.insert(row.end(), {{.text = time_of(cell.baseline, cell)},
                               {.text = time_of(cell.variant, cell)},
                               ratio_and_verdict(cell),
                               interval_text(cell),
                               remark_text(cell),
                               flags_text(cell)});
    }
    return rows;
}

/// The cells of a table, placed by the key that runs across and by all the others.
struct Grid {
    std::string across_key;
    std::vector<Value> across;
    std::vector<Fields> down;
    std::map<std::pair<std::size_t, std::size_t>, const CellReport*> cells;
};

std::optional<Grid> grid_of(const TableReport& table) {
    Grid grid;
    for (const Field& field : table.cells.front().parameters) {
        if (is_block_key(field.name)) grid.across_key = field.name;
    }
    std::map<std::string, std::size_t> rows;
    for (const CellReport& cell : table.cells) {
        const Value* across = cell.parameters.find(grid.across_key);
        if (across == nullptr || grid.across.size() > max_grid_columns) return std::nullopt;
        Fields down;
        for (const Field& field : cell.parameters) {
            if (field.name != grid.across_key) down.set(field.name, field.value);
        }
        const auto [row, is_new] = rows.try_emplace(to_text(down), grid.down.size());
        if (is_new) grid.down.push_back(down);
        const auto column =
            static_cast<std::size_t>(std::ranges::find(grid.across, *across) - grid.across.begin());
        if (column == grid.across.size()) grid.across.push_back(*across);
        grid.cells[{row->second, column}] = &cell;
    }
    if (grid.down.size() < 2 || grid.across.size() < 2 || grid.across.size() > max_grid_columns) {
        return std::nullopt;
    }
    return grid;
}

/// Each cell takes one line for each of `lines`.
doc::Table draw(const Grid& grid, std::initializer_list<Text (*)(const CellReport&)> lines) {
    doc::Table table{.columns = parameter_columns(grid.down.front()), .rows = {}};
    const std::size_t parameters = table.columns.size();
    for (const Value& value : grid.across) {
        table.columns.push_back({.title = to_text(value), .align = Align::left, .fit = doc::Fit::thin});
    }
    for (std::size_t row = 0; row < grid.down.size(); ++row) {
        std::vector<Text> texts = parameter_texts(grid.down[row]);
        for (const auto line : lines) {
            texts.resize(parameters);
            for (std::size_t column = 0; column < grid.across.size(); ++column) {
                const auto cell = grid.cells.find({row, column});
                texts.push_back(cell != grid.cells.end() ? line(*cell->second) : Text{});
            }
            table.rows.push_back(std::move(texts));
            texts.clear();
        }
    }
    return table;
}

std::string describe_table(const TableReport& table) {
    // Of all cells, one whose arms differ most: a variant's list may include the baseline's value.
    const CellReport& cell = *std::ranges::max_element(table.cells, {}, [](const CellReport& candidate) {
        return differing_keys(candidate.baseline.workload, candidate.variant.workload).size();
    });
    return fmt::format("measure: {} · {}", table.measure,
                       describe_arms(cell.baseline.workload, cell.variant.workload, cell.parameters));
}

std::vector<ShownCell> shown_cells(const TableReport& table) {
    std::vector<ShownCell> cells;
    cells.reserve(table.cells.size());
    for (const CellReport& cell : table.cells) {
        cells.push_back({.disk = "", .parameters = cell.parameters, .cell = cell});
    }
    return cells;
}

doc::Paragraph caption_of(std::string text, bool attached = false) {
    return {.text = std::move(text), .tone = Tone::faint, .attached = attached};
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
    if (medium == doc::Medium::web) add_overview(document, shown_cells(table));
    const std::optional<Grid> grid = grid_of(table);
    if (!grid) {
        document.emplace_back(rows_of(table));
        return;
    }
    document.emplace_back(
        caption_of("Ratio of means ± propagated standard deviation, by " + column_title(grid->across_key)));
    document.emplace_back(draw(*grid, {published_text}));
}

void add_slowdown_table(doc::Document& document, const TableReport& table, const Fields& settings,
                        ReportDetails details, doc::Medium medium) {
    const auto caption = [&document](std::string text) {
        document.emplace_back(caption_of(std::move(text)));
    };
    add_title(document, table, settings);
    if (medium == doc::Medium::web) add_overview(document, shown_cells(table));
    if (!table.moves_data()) {
        document.emplace_back(timed_rows_of(table));
    } else if (const std::optional<Grid> grid = grid_of(table)) {
        caption("Slowdown and 95% interval, by " + column_title(grid->across_key));
        document.emplace_back(draw(*grid, {ratio_and_verdict, interval_text, remark_text, flags_text}));
        caption("Throughput, p99 of a call and device requests, by " + column_title(grid->across_key));
        document.emplace_back(draw(*grid, {rates_text, p99_text, requests_text}));
        caption("Fragments per file, and the variant on disk, by " + column_title(grid->across_key));
        document.emplace_back(draw(*grid, {fragments_text, strip_text}));
    } else {
        document.emplace_back(rows_of(table));
    }
    add_reasons(document, table);
    if (details.spread ||
        std::ranges::any_of(table.cells, [](const CellReport& cell) { return cell.rounds.size() > 1; })) {
        caption("The spread of the times, with 95% bootstrap intervals");
        document.emplace_back(spread_table(table));
    }
    if (doc::Table counters = counters_table(table); !counters.rows.empty()) {
        caption("Counters, for the work that a time stands for");
        document.emplace_back(std::move(counters));
    }
    if (table.moves_data() && (details.latency || has_concurrent_calls(table))) {
        caption("The calls");
        document.emplace_back(calls_table(table));
    }
    if (medium == doc::Medium::web) {
        add_distributions(document, shown_cells(table), table.cells.size() > most_cells_unfolded);
    }
}

}  // namespace fsshare
