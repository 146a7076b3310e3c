#include "slowdown_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "phrases.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Text;
using doc::Tone;

constexpr std::size_t max_grid_columns = 6;
constexpr const char* unknown = "–";

Tone tone_of(Verdict verdict) {
    if (verdict == Verdict::slower) return Tone::bad;
    if (verdict == Verdict::faster) return Tone::good;
    return verdict == Verdict::same ? Tone::plain : Tone::faint;
}

std::string rate_text(const ArmReport& arm) {
    return arm.bytes_per_second ? format_rate(*arm.bytes_per_second) : unknown;
}

Text ratio_text(const CellReport& cell) {
    return {.text = cell.estimate ? format_ratio(cell.estimate->ratio) + "×" : unknown, .tone = Tone::strong};
}

Text interval_text(const CellReport& cell) {
    if (!cell.estimate || !cell.estimate->interval) return {.text = unknown};
    const auto [low, high] = *cell.estimate->interval;
    return {.text = fmt::format("{} – {}", format_ratio(low), format_ratio(high))};
}

Text verdict_text(const CellReport& cell) {
    return {.text = std::string(name_of(cell.verdict)), .tone = tone_of(cell.verdict)};
}

Text ratio_and_verdict(const CellReport& cell) {
    return {.text = ratio_text(cell).text + " " + verdict_text(cell).text, .tone = tone_of(cell.verdict)};
}

Text rates_text(const CellReport& cell) {
    const std::string baseline = rate_text(cell.baseline);
    return {.text = baseline.substr(0, baseline.find(' ')) + " → " + rate_text(cell.variant)};
}

Text requests_text(const CellReport& cell) {
    if (!cell.baseline.requests || !cell.variant.requests) return {.text = unknown};
    return {.text = format_count(*cell.baseline.requests) + " → " + format_count(*cell.variant.requests)};
}

Text flags_text(const CellReport& cell) {
    return {.text = cell.flags.empty() ? "" : "! " + join(cell.flags, ", "), .tone = Tone::caution};
}

/// The values of the one word that tells the arms apart in every cell, if there is such a word.
std::pair<std::string, std::string> arm_titles(const TableReport& table) {
    std::set<std::pair<std::string, std::string>> titles;
    for (const CellReport& cell : table.cells) {
        const auto keys = differing_keys(cell.baseline.workload, cell.variant.workload);
        if (keys.size() != 1 || !cell.baseline.workload.known<std::string>(keys.front()))
            return {"baseline", "variant"};
        titles.emplace(to_text(cell.baseline.workload.at(keys.front())),
                       to_text(cell.variant.workload.at(keys.front())));
    }
    if (titles.size() != 1) return {"baseline", "variant"};
    return *titles.begin();
}

doc::Table rows_of(const TableReport& table) {
    const auto [baseline, variant] = arm_titles(table);
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.insert(rows.columns.end(), {{.title = baseline},
                                             {.title = variant},
                                             {.title = "slowdown"},
                                             {.title = "95% interval"},
                                             {.title = "requests"},
                                             {.title = "verdict", .align = Align::left},
                                             {.title = "", .align = Align::left}});
    for (const CellReport& cell : table.cells) {
        std::vector<Text>& row = rows.rows.emplace_back(parameter_texts(cell.parameters));
        row.resize(parameters);
        row.insert(row.end(), {{.text = rate_text(cell.baseline)},
                               {.text = rate_text(cell.variant)},
                               ratio_text(cell),
                               interval_text(cell),
                               requests_text(cell),
                               verdict_text(cell),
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
        if (field.name == "block_size" || field.name.ends_with("_block")) grid.across_key = field.name;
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
    if (grid.down.size() < 2 || grid.across.size() < 2 || grid.across.size() > max_grid_columns)
        return std::nullopt;
    return grid;
}

/// Each cell takes one line for each of `lines`.
doc::Table draw(const Grid& grid, std::initializer_list<Text (*)(const CellReport&)> lines) {
    doc::Table table{.columns = parameter_columns(grid.down.front()), .rows = {}};
    const std::size_t parameters = table.columns.size();
    for (const Value& value : grid.across)
        table.columns.push_back({.title = " " + to_text(value), .align = Align::left});
    for (std::size_t row = 0; row < grid.down.size(); ++row) {
        std::vector<Text> texts = parameter_texts(grid.down[row]);
        for (const auto line : lines) {
            texts.resize(parameters);
            for (std::size_t column = 0; column < grid.across.size(); ++column) {
                const auto cell = grid.cells.find({row, column});
                texts.push_back(cell != grid.cells.end() ? line(*cell->second) : Text{});
                texts.back().text.insert(0, " ");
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
    return fmt::format("{} time; {}", column_title(table.measure),
                       describe_arms(cell.baseline.workload, cell.variant.workload, cell.parameters));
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

void add_slowdown_table(doc::Document& document, const TableReport& table) {
    const auto caption = [&document](std::string text, bool attached) {
        document.emplace_back(
            doc::Paragraph{.text = std::move(text), .tone = Tone::faint, .attached = attached});
    };
    document.emplace_back(doc::Heading{table.heading()});
    caption(describe_table(table), true);
    if (const std::optional<Grid> grid = grid_of(table)) {
        caption("Slowdown and 95% interval, by " + column_title(grid->across_key), false);
        document.emplace_back(draw(*grid, {ratio_and_verdict, interval_text, flags_text}));
        caption("Throughput and device requests, by " + column_title(grid->across_key), false);
        document.emplace_back(draw(*grid, {rates_text, requests_text}));
    } else {
        document.emplace_back(rows_of(table));
    }
    add_reasons(document, table);
}

}  // namespace fsshare
