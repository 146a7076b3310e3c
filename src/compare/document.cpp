#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "answer.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/cell_figures.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Text;
using doc::Tone;

constexpr std::size_t most_cells_named = 4;

Text change_text(const ComparedResult& result) {
    if (!result.slowdown || !result.slowdown->verdict) return {};
    const Verdict verdict = *result.slowdown->verdict;
    if (verdict == Verdict::same) return {.text = "= as the reference", .tone = Tone::faint};
    if (verdict == Verdict::inconclusive) return {.text = "? may differ", .tone = Tone::faint};
    const bool higher = verdict == Verdict::slower;
    return {.text = fmt::format("{} {}, {:+.0f}%", higher ? "▲" : "▼", name_of_change(verdict),
                                (result.slowdown->quotient.ratio - 1) * 100),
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
                            rate_of(cell.variant) ? rates_text(cell) : times_text(cell),
                            {}};
    if (fragments_per_file(cell.variant)) lines.back().text = fragments_text(cell).text + " frag/file";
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
                    {.entrant = comparison.names[file], .parameters = cell.parameters, .cell = *own});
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

/// Of mount options, only those that not all have.
std::string difference_text(const Difference& difference, const Value& value) {
    if (std::holds_alternative<std::monostate>(value)) return "–";
    if (const auto* share = std::get_if<double>(&value); share != nullptr && difference.what == "fullness")
        return format_percent(*share);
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

doc::Document document_of(const Comparison& comparison, const ReportDetails& details, doc::Medium medium) {
    const bool in_full = details.all || medium == doc::Medium::web;
    const FirstAnswer answer = answer_of(comparison, in_full);
    doc::Document document = document_of(answer, details, medium);
    if (in_full) {
        add_differences(document, comparison);
        std::vector<std::string> partial;
        for (const ComparedTable& table : comparison.tables) {
            add_table(document, table, comparison, medium);
            std::ranges::move(cells_not_in_all(table, comparison), std::back_inserter(partial));
        }
        add_findings(document, partial, "Cells that only some have");
        add_warnings(document, minor_warnings(comparison.warnings, answer.warnings), "Minor warnings");
    }
    for (std::size_t file = 0; file < comparison.reports.size(); ++file) {
        const Report& report = comparison.reports[file];
        if (!report.published) add_measurements(document, report, details, " · " + comparison.names[file]);
    }
    return document;
}

}  // namespace fsshare
