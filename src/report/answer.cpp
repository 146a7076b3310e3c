#include "fsshare/report/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/report/rules.hpp"
#include "noise_findings.hpp"

namespace fsshare {
namespace {

/// An unclear cell still says what is known, unless that is so little that the interval says it better.
doc::Text verdict_with_bound(const CellReport& cell) {
    doc::Text verdict = verdict_text(cell);
    const std::optional<Interval> interval = estimate_of(cell).interval;
    if (cell.control) {
        verdict.text += ": equal calls";
    } else if (cell.verdict == Verdict::inconclusive && instead_of_a_verdict(cell).empty() && interval &&
               interval->high < 2) {
        verdict.text += interval->high <= 1
                            ? ": no cost"
                            : fmt::format(": at most +{:.0f}%", std::ceil((interval->high - 1) * 100));
    }
    if (!cell.weighty_flags.empty()) verdict.text += " !";
    return verdict;
}

doc::Text range_of(const CellReport& cell) {
    const std::optional<Interval> interval = estimate_of(cell).interval;
    return {.text = interval ? format_bound(interval->low) + "–" + format_bound(interval->high) : "–"};
}

CellLine line_of(const CellReport& cell, const ReportRules& rules, ArmsColumn arms) {
    const doc::Text both = cell.compared.is_time() ? arms.text(cell) : times_text(cell);
    CellLine line{.parameters = &cell.parameters,
                  .cell = &cell,
                  .figures = {{.text = cell.estimate ? both.text : "–"},
                              ratio_text(cell),
                              range_of(cell),
                              verdict_with_bound(cell)},
                  .interest = interest_of(cell)};
    for (const ExtraColumn& column : rules.declared().extra_columns)
        line.figures.push_back({.text = column.figure(cell)});
    return line;
}

}  // namespace

doc::Document head_of(const Report& report, const Circumstances& circumstances, bool in_full,
                      doc::Medium medium) {
    const ResultHeader& run = report.run;
    std::vector<std::string> where = circumstances.place;
    where.insert(where.begin(), run.scenario.name + " on " + place_of(run.host));
    if (run.label != default_label(run.host)) where.push_back(run.label);
    where.insert(where.end(), circumstances.outcome.begin(), circumstances.outcome.end());
    if (!report.complete) where.emplace_back("incomplete");

    Fields settings;
    for (const Field& field : settings_of(report.rules->declared().keys, run.scenario)) {
        const Value* usual = run.scenario.defaults.find(field.name);
        if (in_full || usual == nullptr || *usual != field.value) settings.set(field.name, field.value);
    }
    std::vector<std::string> more = circumstances.settings;
    more.push_back(to_text(settings));
    if (!run.scenario.cpus.empty()) more.push_back("on CPU " + format_cpu_list(run.scenario.cpus));
    if (run.scenario.realtime) more.emplace_back("real-time");
    std::erase(more, "");

    doc::Document head;
    if (!run.scenario.title.empty() || medium != doc::Medium::terminal) {
        head.emplace_back(doc::Heading{run.scenario.title.empty() ? run.scenario.name : run.scenario.title});
    }
    head.emplace_back(doc::Paragraph{.text = join(where, " · "), .attached = true});
    if (!more.empty()) head.emplace_back(caption_of(join(more, " · "), true));
    if (medium != doc::Medium::terminal) {
        head.emplace_back(caption_of(fmt::format("{} · Linux {} · {} · fsshare {}", run.host.machine.name,
                                                 run.host.machine.kernel, run.started, run.tool_version),
                                     true));
    }
    return head;
}

FirstAnswer answer_under(doc::Document head, const Report& report) {
    FirstAnswer answer{.head = std::move(head),
                       .findings = report.findings,
                       .warnings = weighty_warnings(report),
                       .closing = noise_findings(report)};
    answer.minor_warnings = report.warnings.size() - answer.warnings.size();
    return answer;
}

void add_cell_lines(FirstAnswer& answer, const Report& report, ArmsColumn arms) {
    const bool only_times = std::ranges::all_of(
        report.tables, [](const TableReport& table) { return table.cells.front().compared.is_time(); });
    answer.columns = {{.title = only_times ? arms.title : "figures", .fit = doc::Fit::drop},
                      {.title = only_times ? "time" : "cost"},
                      {.title = "95% range", .align = doc::Align::left},
                      {.title = "", .align = doc::Align::left}};
    for (const ExtraColumn& column : report.rules->declared().extra_columns)
        answer.columns.push_back({.title = column.title, .align = doc::Align::left, .fit = doc::Fit::drop});
    const bool only_controls = !compares_anything(report);
    for (const TableReport& table : report.tables) {
        // The line about noise stands for the controls.
        if (is_control(table) && !only_controls) continue;
        TableLines& lines = answer.tables.emplace_back(TableLines{.heading = table.heading(), .cells = {}});
        for (const CellReport& cell : table.cells) lines.cells.push_back(line_of(cell, *report.rules, arms));
    }
    const auto is_marked = [](const CellLine& line) { return !line.cell->weighty_flags.empty(); };
    if (std::ranges::any_of(answer.tables, [&](const TableLines& table) {
            return std::ranges::any_of(table.cells, is_marked);
        })) {
        answer.closing.insert(answer.closing.begin(), "A ! marks the cells that a warning above touches.");
    }
}

}  // namespace fsshare
