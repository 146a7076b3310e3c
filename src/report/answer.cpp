#include "answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "count_curves.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/count_findings.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/report/rules.hpp"
#include "noise_findings.hpp"
#include "timeline.hpp"

namespace fsshare {
namespace {

/// Those have a readahead of their own.
bool uses_only_new_file_systems(const Report& report) {
    return std::ranges::all_of(report.tables, [](const TableReport& table) {
        return std::ranges::all_of(table.cells, [](const CellReport& cell) {
            return !cell.estimate || (cell.baseline.has("volume") && cell.variant.has("volume"));
        });
    });
}

doc::Document head_of(const Report& report, bool in_full, doc::Medium medium) {
    const ResultHeader& run = report.run;
    std::vector<std::string> where = describe_storage(run.host);
    Fields settings;
    for (const Field& field : settings_of(report.rules->keys(), run.scenario)) {
        const Value* usual = run.scenario.defaults.find(field.name);
        if (in_full || usual == nullptr || *usual != field.value) settings.set(field.name, field.value);
    }
    std::vector<std::string> more{to_text(settings)};
    if (run.host.device && run.host.device->readahead) {
        if (in_full && !uses_only_new_file_systems(report)) more.insert(more.begin(), where.back());
        where.pop_back();
    }
    where.insert(where.begin(), run.scenario.name + " on " + place_of(run.host));
    if (run.label != default_label(run.host)) where.push_back(run.label);
    if (run.scenario.course == Course::rounds) where.push_back(rounds_done(report));
    if (report.reads_were_cold)
        where.emplace_back(report.has_warm_reads ? "cold where asked" : "reads were cold");
    if (std::string words = few_words_on(report.disk_cache); !words.empty())
        where.push_back(std::move(words));
    if (!report.complete) where.emplace_back("incomplete");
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

CellLine line_of(const CellReport& cell, const ReportRules& rules, bool has_rates) {
    const std::string arms = has_rates && cell.compared.is_time()
                                 ? bare_rate(cell.baseline) + " → " + bare_rate(cell.variant)
                                 : times_text(cell).text;
    CellLine line{.parameters = &cell.parameters,
                  .cell = &cell,
                  .figures = {{.text = cell.estimate ? arms : "–"},
                              ratio_text(cell),
                              range_of(cell),
                              verdict_with_bound(cell)},
                  .interest = interest_of(cell)};
    for (const ExtraColumn& column : rules.extra_columns())
        line.figures.push_back({.text = column.figure(cell)});
    return line;
}

}  // namespace

FirstAnswer answer_of(const Report& report, const ReportDetails& details, doc::Medium medium) {
    const bool has_rates = std::ranges::any_of(report.tables, [](const TableReport& table) {
        return std::ranges::any_of(table.cells,
                                   [](const CellReport& cell) { return cell.variant.rate().has_value(); });
    });
    const bool only_times = std::ranges::all_of(
        report.tables, [](const TableReport& table) { return table.cells.front().compared.is_time(); });
    const char* const figures_title = has_rates ? "MiB/s" : "each takes";
    FirstAnswer answer{.head = head_of(report, details.all || medium == doc::Medium::web, medium),
                       .findings = report.findings,
                       .warnings = weighty_warnings(report),
                       .columns = {{.title = only_times ? figures_title : "figures", .fit = doc::Fit::drop},
                                   {.title = only_times ? "time" : "cost"},
                                   {.title = "95% range", .align = doc::Align::left},
                                   {.title = "", .align = doc::Align::left}},
                       .closing = noise_findings(report)};
    for (const ExtraColumn& column : report.rules->extra_columns())
        answer.columns.push_back({.title = column.title, .align = doc::Align::left, .fit = doc::Fit::drop});
    answer.minor_warnings = report.warnings.size() - answer.warnings.size();
    if (const Course course = report.run.scenario.course; course != Course::rounds) {
        answer.overview =
            course == Course::timeline ? overview_of_timeline(report) : overview_of_counts(report);
        bool attached = false;
        for (std::string& line : settings_to_paste(report)) {
            answer.overview.emplace_back(doc::Paragraph{
                .text = std::move(line), .attached = std::exchange(attached, true), .wraps = false});
        }
        return answer;
    }
    const bool only_controls = !compares_anything(report);
    for (const TableReport& table : report.tables) {
        // The line about noise stands for the controls.
        if (is_control(table) && !only_controls) continue;
        TableLines& lines = answer.tables.emplace_back(TableLines{.heading = table.heading(), .cells = {}});
        for (const CellReport& cell : table.cells)
            lines.cells.push_back(line_of(cell, *report.rules, has_rates));
    }
    const auto is_marked = [](const CellLine& line) { return !line.cell->weighty_flags.empty(); };
    if (std::ranges::any_of(answer.tables, [&](const TableLines& table) {
            return std::ranges::any_of(table.cells, is_marked);
        })) {
        answer.closing.insert(answer.closing.begin(), "A ! marks the cells that a warning above touches.");
    }
    return answer;
}

}  // namespace fsshare
