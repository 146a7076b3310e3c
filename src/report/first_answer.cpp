#include "fsshare/report/first_answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "fsshare/base/text.hpp"
#include "fsshare/render/text_writer.hpp"
#include "fsshare/report/cell_records.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

constexpr std::size_t screen_lines = 40;
/// Findings and warnings give way before the table gets shorter than this.
constexpr std::size_t cells_worth_keeping = 10;
constexpr std::size_t findings_worth_keeping = 3;

std::size_t count_cells(const std::vector<TableLines>& tables) {
    std::size_t count = 0;
    for (const TableLines& table : tables) count += table.cells.size();
    return count;
}

/// Each table's most telling cell comes before any table's second.
std::vector<TableLines> most_telling(const std::vector<TableLines>& tables, std::size_t count) {
    std::vector<std::tuple<bool, double, const CellLine*>> ranked;
    for (const TableLines& table : tables) {
        const auto best = std::ranges::max_element(table.cells, {}, &CellLine::interest);
        for (const CellLine& line : table.cells) ranked.emplace_back(&line != &*best, -line.interest, &line);
    }
    std::ranges::stable_sort(
        ranked, {}, [](const auto& entry) { return std::pair(std::get<0>(entry), std::get<1>(entry)); });
    std::set<const CellLine*> chosen;
    for (std::size_t index = 0; index < std::min(count, ranked.size()); ++index)
        chosen.insert(std::get<2>(ranked[index]));
    std::vector<TableLines> kept;
    for (const TableLines& table : tables) {
        TableLines own{.heading = table.heading, .cells = {}};
        std::ranges::copy_if(table.cells, std::back_inserter(own.cells),
                             [&chosen](const CellLine& line) { return chosen.contains(&line); });
        if (!own.cells.empty()) kept.push_back(std::move(own));
    }
    return kept;
}

/// A table's heading starts its first line, and every swept key has a column.
doc::Table with_headings_beside(const FirstAnswer& answer) {
    Fields keys;
    for (const TableLines& table : answer.tables) {
        for (const Field& field : *table.cells.front().parameters) keys.set(field.name, {});
    }
    doc::Table lines{.columns = parameter_columns(keys), .rows = {}};
    lines.columns.insert(lines.columns.begin(), {.title = "", .align = doc::Align::left});
    lines.columns.insert(lines.columns.end(), answer.columns.begin(), answer.columns.end());
    for (const TableLines& table : answer.tables) {
        for (const CellLine& line : table.cells) {
            std::vector<doc::Text>& row = lines.rows.emplace_back();
            row.push_back({.text = &line == &table.cells.front() ? table.heading : ""});
            for (const Field& key : keys) {
                const Value value = parameter_of(key.name, *line.parameters, *line.cell);
                row.push_back({.text = std::holds_alternative<std::monostate>(value) ? "" : to_text(value)});
            }
            row.insert(row.end(), line.figures.begin(), line.figures.end());
        }
    }
    return lines;
}

/// A table's heading has a line of its own, which names the keys that start the lines below.
doc::Table with_headings_above(const FirstAnswer& answer) {
    doc::Table lines{.columns = answer.columns, .rows = {}};
    lines.columns.insert(lines.columns.begin(), {.title = "", .align = doc::Align::left});
    for (const TableLines& table : answer.tables) {
        std::vector<std::string> keys;
        for (const Field& field : *table.cells.front().parameters) keys.push_back(column_title(field.name));
        lines.rows.push_back({{.text = table.heading + (keys.empty() ? "" : ", by " + listed(keys, "and")),
                               .tone = doc::Tone::strong,
                               .spans = true}});
        for (const CellLine& line : table.cells) {
            std::vector<std::string> values;
            for (const Field& field : *line.parameters) values.push_back(to_text(field.value));
            std::vector<doc::Text>& row = lines.rows.emplace_back(line.figures);
            row.insert(row.begin(), {.text = "  " + join(values, ", ")});
        }
    }
    return lines;
}

doc::Table table_of(const FirstAnswer& answer, const ReportDetails& details, doc::Medium medium) {
    doc::Table table = with_headings_beside(answer);
    if (medium != doc::Medium::terminal || width_of(table) <= details.width) return table;
    table = with_headings_above(answer);
    for (const doc::Column& next : table.columns) {
        if (next.fit != doc::Fit::drop || width_of(table) <= details.width) continue;
        // Columns of one title go together, as they are read against each other.
        for (std::vector<doc::Text>& row : table.rows) {
            for (std::size_t column = 1; column < row.size(); ++column) {
                if (table.columns[column].fit == doc::Fit::drop && table.columns[column].title == next.title)
                    row[column].text.clear();
            }
        }
    }
    return table;
}

struct Omissions {
    std::size_t findings = 0;
    std::size_t warnings = 0;
    std::size_t cells = 0;
};

std::vector<std::string> pointer_to_details(const Omissions& left_out, std::size_t minor_warnings,
                                            const std::string& command) {
    std::vector<std::string> parts;
    for (const auto& [count, noun] : {std::pair{left_out.warnings, "more warning"},
                                      {left_out.findings, "more finding"},
                                      {left_out.cells, "more cell"},
                                      {minor_warnings, "minor warning"}}) {
        if (count > 0) parts.push_back(counted(count, noun));
    }
    const std::string how = command.empty() ? "add --details" : command;
    if (parts.empty()) return {"More: " + how};
    return {fmt::format("The details have {}.", listed(parts, "and")), "More: " + how};
}

doc::Document assemble(const FirstAnswer& answer, const Omissions& left_out, const ReportDetails& details,
                       doc::Medium medium) {
    doc::Document document = answer.head;
    add_answer(document, answer.findings, answer.warnings);
    document.insert(document.end(), answer.overview.begin(), answer.overview.end());
    if (!answer.tables.empty()) {
        doc::Table table = table_of(answer, details, medium);
        table.attached = false;
        document.emplace_back(std::move(table));
    }
    bool attached = false;
    for (const std::string& sentence : answer.closing) {
        document.emplace_back(doc::Paragraph{.text = sentence, .attached = std::exchange(attached, true)});
    }
    if (details.all || medium == doc::Medium::web) return document;
    // A page travels without the result file, so it does not name that.
    for (std::string& line : pointer_to_details(left_out, answer.minor_warnings,
                                                medium == doc::Medium::terminal ? details.command : "")) {
        document.emplace_back(doc::Paragraph{.text = std::move(line),
                                             .tone = doc::Tone::faint,
                                             .attached = std::exchange(attached, true),
                                             .wraps = false});
    }
    return document;
}

}  // namespace

doc::Document document_of(FirstAnswer answer, const ReportDetails& details, doc::Medium medium) {
    if (details.all || medium != doc::Medium::terminal) return assemble(answer, {}, details, medium);

    const std::vector<TableLines> tables = std::move(answer.tables);
    const Omissions all{
        .findings = answer.findings.size(), .warnings = answer.warnings.size(), .cells = count_cells(tables)};
    std::size_t cells = std::min(all.cells, screen_lines);
    answer.findings.resize(std::min(all.findings, screen_lines));
    answer.warnings.resize(std::min(all.warnings, screen_lines));
    while (true) {
        answer.tables = most_telling(tables, cells);
        doc::Document document = assemble(answer,
                                          {.findings = all.findings - answer.findings.size(),
                                           .warnings = all.warnings - answer.warnings.size(),
                                           .cells = all.cells - cells},
                                          details, medium);
        if (lines_of(document, details.width) <= screen_lines) return document;
        if (cells <= cells_worth_keeping && answer.findings.size() > findings_worth_keeping) {
            answer.findings.pop_back();
        } else if (cells > 1) {
            --cells;
        } else if (answer.warnings.size() > 1) {
            answer.warnings.pop_back();
        } else {
            return document;
        }
    }
}

double interest_of(const CellReport& cell) {
    if (!cell.estimate) return -2;
    const double distance = std::abs(std::log(cell.estimate->ratio));
    return cell.differs() ? distance : -1 / (1 + distance);
}

}  // namespace fsshare
