#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/report/cell_figures.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Text;
using doc::Tone;

constexpr std::size_t most_cells_named = 4;

Text change_text(const ComparedResult& result) {
    if (!result.change || !result.over_reference) return {};
    if (result.change == Verdict::same) return {.text = "= as the reference", .tone = Tone::faint};
    if (result.change == Verdict::inconclusive) return {.text = "? may differ", .tone = Tone::faint};
    const bool higher = result.change == Verdict::slower;
    return {.text = fmt::format("{} {}, {:+.0f}%", higher ? "▲" : "▼", name_of_change(*result.change),
                                (result.over_reference->ratio - 1) * 100),
            .tone = higher ? Tone::bad : Tone::good};
}

std::vector<Text> lines_of(const ComparedResult& result, const Report& report) {
    if (result.cell == nullptr) return {{.text = "not run", .tone = Tone::faint}};
    const CellReport& cell = *result.cell;
    if (report.published) {
        return {{.text = thesis_figure(cell), .tone = Tone::strong},
                {.text = "published", .tone = Tone::faint}};
    }
    if (!cell.estimate) return {ratio_and_verdict(cell)};
    std::vector<Text> lines{ratio_and_verdict(cell),
                            interval_text(cell),
                            change_text(result),
                            cell.variant.bytes_per_second ? rates_text(cell) : times_text(cell),
                            {}};
    if (cell.variant.layout.fragments_per_file) lines.back().text = fragments_text(cell).text + " frag/file";
    for (const std::string& flag : cell.flags) lines.push_back({.text = "! " + flag, .tone = Tone::caution});
    return lines;
}

doc::Table side_by_side(const std::vector<const ComparedCell*>& cells, const Comparison& comparison) {
    doc::Table table{.columns = parameter_columns(cells.front()->parameters), .rows = {}};
    const std::size_t parameters = table.columns.size();
    for (const std::string& name : comparison.names) {
        table.columns.push_back({.title = name, .align = Align::left});
    }
    for (const ComparedCell* cell : cells) {
        const std::size_t first = table.rows.size();
        table.rows.push_back(parameter_texts(cell->parameters));
        for (std::size_t file = 0; file < cell->results.size(); ++file) {
            const std::vector<Text> lines = lines_of(cell->results[file], comparison.reports[file]);
            table.rows.resize(std::max(table.rows.size(), first + lines.size()));
            for (std::size_t line = 0; line < lines.size(); ++line) {
                table.rows[first + line].resize(table.columns.size());
                table.rows[first + line][parameters + file] = lines[line];
            }
        }
    }
    return table;
}

void add_table(doc::Document& document, const ComparedTable& table, const Comparison& comparison,
               doc::Medium medium) {
    std::vector<const ComparedCell*> shared;
    std::vector<ShownCell> shown;
    for (const ComparedCell& cell : table.cells) {
        if (cell.files_that_have_it() < 2) continue;
        shared.push_back(&cell);
        for (std::size_t file = 0; file < cell.results.size(); ++file) {
            if (const CellReport* own = cell.results[file].cell) {
                shown.push_back(
                    {.disk = comparison.names[file], .parameters = cell.parameters, .cell = *own});
            }
        }
    }
    if (shared.empty()) return;
    document.emplace_back(doc::Heading{table.heading});
    document.emplace_back(doc::Paragraph{
        .text = "measure: " + table.measure + " · slowdown, 95% interval, change, then baseline → variant",
        .tone = Tone::faint,
        .attached = true});
    if (medium == doc::Medium::web) add_overview(document, table.keys, shown, comparison.names);
    document.emplace_back(side_by_side(shared, comparison));
    if (medium == doc::Medium::web) add_distributions(document, table.keys, shown, true);
}

void add_ranking(doc::Document& document, const Comparison& comparison) {
    if (comparison.ranking.empty()) return;
    doc::Table table{.columns = {{.title = ""},
                                 {.title = "label", .align = Align::left},
                                 {.title = "slowdown"},
                                 {.title = "variants' throughput"}},
                     .rows = {}};
    for (const Rank& rank : comparison.ranking) {
        table.rows.push_back({{.text = fmt::to_string(table.rows.size() + 1)},
                              {.text = comparison.names[rank.file]},
                              {.text = format_ratio(rank.slowdown) + "×", .tone = Tone::strong},
                              {.text = rank.bytes_per_second ? format_rate(*rank.bytes_per_second) : ""}});
    }
    document.emplace_back(doc::Heading{"Ranking"});
    document.emplace_back(doc::Paragraph{
        .text = fmt::format(
            "Geometric means over the {} that all have, without controls. A small gap may be noise.",
            counted(comparison.ranked_cells, "cell")),
        .tone = Tone::faint,
        .attached = true});
    document.emplace_back(std::move(table));
}

/// Of mount options, only those that not all have.
std::string difference_text(const Difference& difference, const Value& value) {
    if (std::holds_alternative<std::monostate>(value)) return "–";
    std::string text = to_text(value);
    if (difference.what != "mount_options") return text;
    std::vector<std::string> own;
    for (const std::string_view option : split(text, ',')) {
        const auto has_it = [option](const Value& other) {
            return std::holds_alternative<std::monostate>(other) ||
                   std::ranges::count(split(to_text(other), ','), option) > 0;
        };
        if (!std::ranges::all_of(difference.values, has_it)) own.emplace_back(option);
    }
    return own.empty() ? "–" : join(own, "\n");
}

void add_differences(doc::Document& document, const Comparison& comparison) {
    if (comparison.differences.empty()) return;
    doc::Table table{.columns = {{.title = "", .align = Align::left}}, .rows = {}};
    for (const std::string& name : comparison.names) {
        table.columns.push_back({.title = name, .align = Align::left});
    }
    for (const Difference& difference : comparison.differences) {
        const std::size_t first = table.rows.size();
        table.rows.push_back({{.text = column_title(difference.what), .tone = Tone::faint}});
        for (std::size_t file = 0; file < difference.values.size(); ++file) {
            const std::string text = difference_text(difference, difference.values[file]);
            std::size_t row = first;
            for (const std::string_view line : split(text, '\n')) {
                table.rows.resize(std::max(table.rows.size(), row + 1));
                table.rows[row].resize(table.columns.size());
                table.rows[row++][file + 1].text = line;
            }
        }
    }
    document.emplace_back(doc::Heading{"What differed"});
    document.emplace_back(std::move(table));
}

std::vector<std::string> cells_not_in_all(const ComparedTable& table, const Comparison& comparison) {
    std::map<std::vector<std::string>, std::vector<std::string>> by_owners;
    for (const ComparedCell& cell : table.cells) {
        std::vector<std::string> owners;
        for (std::size_t file = 0; file < cell.results.size(); ++file) {
            if (cell.results[file].cell != nullptr) owners.push_back(comparison.names[file]);
        }
        if (owners.size() < cell.results.size()) by_owners[owners].push_back(to_text(cell.parameters));
    }
    std::vector<std::string> lines;
    for (auto& [owners, cells] : by_owners) {
        const std::size_t count = cells.size();
        cells.resize(std::min(count, most_cells_named));
        const std::string which =
            count == table.cells.size()
                ? "the whole table"
                : join(cells, "; ") +
                      (count > cells.size() ? fmt::format("; and {} more", count - cells.size()) : "");
        lines.push_back(fmt::format("{}, only in {}: {}", table.name, listed(owners, "and"), which));
    }
    return lines;
}

}  // namespace

doc::Document document_of(const Comparison& comparison, doc::Medium medium) {
    const std::vector<std::string> others(comparison.names.begin() + 1, comparison.names.end());
    doc::Document document{
        doc::Heading{fmt::format("{} against {}", listed(others, "and"), comparison.names.front())}};
    for (std::size_t file = 0; file < comparison.reports.size(); ++file) {
        const Report& report = comparison.reports[file];
        const std::string what = report.published.value_or(fmt::format(
            "{} on {} · {}", report.run.scenario.name, place_of(report.run.host), rounds_done(report)));
        document.emplace_back(doc::Paragraph{
            .text = fmt::format("{}{}: {}", comparison.names[file], file == 0 ? ", the reference" : "", what),
            .attached = true});
    }

    doc::Document summary;
    add_findings(summary, comparison.findings);
    add_ranking(summary, comparison);
    add_differences(summary, comparison);
    add_warnings(summary, comparison.warnings);
    doc::Document tables;
    std::vector<std::string> partial;
    for (const ComparedTable& table : comparison.tables) {
        add_table(tables, table, comparison, medium);
        std::ranges::move(cells_not_in_all(table, comparison), std::back_inserter(partial));
    }
    add_findings(tables, partial, "Cells that only some have");
    add_in_reading_order(document, std::move(summary), std::move(tables), medium);
    return document;
}

}  // namespace fsshare
