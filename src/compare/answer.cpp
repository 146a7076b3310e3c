#include "answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

doc::Document head_of(const Comparison& comparison, bool in_full) {
    const std::vector<std::string> others(comparison.names.begin() + 1, comparison.names.end());
    doc::Document head{
        doc::Heading{fmt::format("{} against {}", listed(others, "and"), comparison.names.front())}};
    for (std::size_t file = 0; file < comparison.reports.size(); ++file) {
        const Report& report = comparison.reports[file];
        if (!in_full && !report.published) continue;
        const std::string what = report.published.value_or(fmt::format(
            "{} on {} · {}", report.run.scenario.name, place_of(report.run.host), rounds_done(report)));
        head.emplace_back(doc::Paragraph{
            .text = fmt::format("{}{}: {}", comparison.names[file], file == 0 ? ", the reference" : "", what),
            .attached = true});
    }
    return head;
}

/// Those about comparing, and each file's own if they could have changed a verdict. A warning that several
/// files have is given for the first, and names the others.
std::vector<Note> weighty_warnings(const Comparison& comparison) {
    std::vector<Note> warnings;
    for (const Note& note : comparison.warnings) {
        if (warning::row_of(note.code).level == warning::Level::of_a_comparison) warnings.push_back(note);
    }
    for (std::size_t file = 0; file < comparison.reports.size(); ++file) {
        for (const Note& own : weighty_warnings(comparison.reports[file])) {
            const auto known = std::ranges::find(warnings, own.code, &Note::code);
            if (known == warnings.end()) {
                warnings.push_back({.code = own.code,
                                    .message = fmt::format("{}: {}", comparison.names[file], own.message)});
            } else {
                known->message += fmt::format(" Also {}.", comparison.names[file]);
            }
        }
    }
    return warnings;
}

doc::Table ranking_of(const Comparison& comparison) {
    doc::Table table{.columns = {{.title = "on average", .align = doc::Align::left},
                                 {.title = "speed rank"},
                                 {.title = "speed"},
                                 {.title = "slowdown rank"},
                                 {.title = "slowdown"},
                                 {.title = "95% range", .align = doc::Align::left}},
                     .rows = {},
                     .attached = false};
    std::vector<Rank> ranking = comparison.ranking;
    std::ranges::stable_sort(ranking, {},
                             [](const Rank& rank) { return rank.speed_rank.value_or(SIZE_MAX); });
    for (const Rank& rank : ranking) {
        const std::optional<Interval>& interval = rank.slowdown.interval;
        table.rows.push_back({{.text = comparison.names[rank.entrant]},
                              {.text = rank.speed_rank ? fmt::to_string(*rank.speed_rank) : ""},
                              {.text = rank.bytes_per_second ? format_rate(*rank.bytes_per_second) : "",
                               .tone = doc::Tone::strong},
                              {.text = fmt::to_string(rank.rank)},
                              {.text = format_ratio(rank.slowdown.ratio) + "×", .tone = doc::Tone::strong},
                              {.text = interval ? fmt::format("{}–{}", format_bound(interval->low),
                                                              format_bound(interval->high))
                                                : ""}});
    }
    return table;
}

/// An arrow for a figure that is surely higher or lower than the reference's.
doc::Text marked(std::string figure, const std::optional<Change>& change, bool higher_is_better) {
    const std::optional<Verdict> verdict = change ? change->verdict : std::nullopt;
    if (verdict != Verdict::slower && verdict != Verdict::faster) return {.text = std::move(figure) + "  "};
    const bool worse = verdict == Verdict::slower;
    return {.text = std::move(figure) + (worse != higher_is_better ? " ▲" : " ▼"),
            .tone = worse ? doc::Tone::bad : doc::Tone::good};
}

CellLine line_of(const ComparedCell& cell) {
    CellLine line{.parameters = &cell.parameters, .cell = nullptr, .figures = {}, .interest = -1};
    for (const ComparedResult& result : cell.results) {
        if (result.cell == nullptr) {
            line.figures.insert(line.figures.end(), {{.text = "not run", .tone = doc::Tone::faint}, {}});
            continue;
        }
        const CellReport& own = *result.cell;
        if (line.cell == nullptr) line.cell = &own;
        line.figures.push_back(marked(ratio_text(own).text, result.slowdown, false));
        if (rate_of(own.variant)) {
            line.figures.push_back(marked(bare_rate(own.variant), result.time, true));
        } else {
            line.figures.push_back(own.variant.values.empty()
                                       ? doc::Text{}
                                       : marked(time_of(own.variant, own), result.time, false));
        }
        for (const std::optional<Change>& change : {result.slowdown, result.time}) {
            if (change && (change->verdict == Verdict::slower || change->verdict == Verdict::faster)) {
                line.interest = std::max(line.interest, std::abs(std::log(change->quotient.ratio)));
            }
        }
    }
    return line;
}

std::vector<std::string> closing_of(const Comparison& comparison, bool has_lines, bool in_full) {
    std::vector<std::string> closing;
    if (has_lines) {
        closing.emplace_back(
            "Each result shows its slowdown, then its speed. ▲ ▼: surely above or below the first result's.");
    }
    if (in_full) return closing;
    std::vector<std::string> differences;
    differences.reserve(comparison.differences.size());
    for (const Difference& difference : comparison.differences)
        differences.push_back(column_title(difference.what));
    if (!differences.empty())
        closing.push_back(fmt::format("They differ in {}.", listed(differences, "and")));
    std::size_t partial = 0;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) partial += cell.files_that_have_it() < 2 ? 1U : 0U;
    }
    if (partial > 0) {
        closing.push_back(
            fmt::format("That leaves out {} that only one of them has.", counted(partial, "cell")));
    }
    return closing;
}

}  // namespace

FirstAnswer answer_of(const Comparison& comparison, bool in_full) {
    FirstAnswer answer{.head = head_of(comparison, in_full),
                       .findings = comparison.findings,
                       .warnings = weighty_warnings(comparison)};
    answer.minor_warnings = comparison.warnings.size() - answer.warnings.size();
    if (!comparison.ranking.empty() && comparison.reports.front().run.scenario.course == Course::rounds)
        answer.overview.emplace_back(ranking_of(comparison));
    const bool has_rates = std::ranges::any_of(comparison.reports, [](const Report& report) {
        return std::ranges::any_of(report.tables, [](const TableReport& table) {
            return rate_of(table.cells.front().variant).has_value();
        });
    });
    for (const std::string& name : comparison.names) {
        answer.columns.insert(
            answer.columns.end(),
            {{.title = name}, {.title = has_rates ? "MiB/s  " : "takes  ", .fit = doc::Fit::drop}});
    }
    for (const ComparedTable& table : comparison.tables) {
        TableLines lines{.heading = table.heading, .cells = {}};
        for (const ComparedCell& cell : table.cells) {
            const CellLine line = line_of(cell);
            // Controls say nothing of a disk, so they have lines only where there is nothing else.
            if (cell.files_that_have_it() > 1 && (!line.cell->control || comparison.ranking.empty()))
                lines.cells.push_back(line);
        }
        if (!lines.cells.empty()) answer.tables.push_back(std::move(lines));
    }
    answer.closing = closing_of(comparison, !answer.tables.empty(), in_full);
    return answer;
}

}  // namespace fsshare
