#include "fsshare/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <utility>
#include "findings.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/report/samples.hpp"
#include "noise.hpp"
#include "warning_tally.hpp"

namespace fsshare {
namespace {

CellReport report_cell(const Cell& cell, const Pairing& pairing, const PairedSamples& samples,
                       const Scenario& scenario) {
    const Seed seed(scenario.seed);
    CellReport report{.parameters = cell.parameters,
                      .baseline = summarise_arm(cell.baseline, samples.baseline, samples.rounds, seed),
                      .variant = summarise_arm(cell.variant, samples.variant, samples.rounds, seed),
                      .control = pairing.same_calls,
                      .rounds = samples.rounds,
                      .executions = samples.executions};
    report.estimate = paired_ratio(report.baseline.values, report.variant.values, report.rounds);
    if (pairing.obstacle) {
        report.verdict = Verdict::unsupported;
        report.reason = pairing.obstacle;
    } else if (report.estimate) {
        report.verdict = judge(*report.estimate, scenario.threshold);
        if (report.verdict == Verdict::inconclusive) {
            report.samples_to_settle = samples_to_settle(*report.estimate, scenario.threshold);
        }
        report.ratio_of_means = ratio_of_means(report.baseline.spread.value_or(Spread{}),
                                               report.variant.spread.value_or(Spread{}));
    } else {
        report.reason =
            samples.baseline.empty() ? "no round was finished" : "a trial took no measurable time";
    }
    return report;
}

std::optional<std::string> why_unfinished(const Result& result) {
    const std::size_t begun = result.executions.size();
    for (const auto& [number, execution] : result.executions) {
        const std::string who = begun > 1 ? fmt::format("Execution {}", number + 1ULL) : "The run";
        if (!execution.ending) return who + " was killed or is still going";
        if (execution.ending->cause) return fmt::format("{} ended early ({})", who, *execution.ending->cause);
    }
    if (begun == 0) return "The run was killed or is still going";
    if (std::cmp_less(begun, result.header.scenario.executions)) {
        return fmt::format("So far, {} of {} executions have run", begun, result.header.scenario.executions);
    }
    return std::nullopt;
}

void warn_of_gaps(const Result& result, Report& report) {
    const auto warn = [&report](const char* code, std::string message) {
        report.warnings.push_back({.code = code, .message = std::move(message)});
    };
    if (!result.damaged_lines.empty()) {
        warn("damaged",
             fmt::format("{} of the result file could not be read, first line {}. The rest is reported.",
                         counted(result.damaged_lines.size(), "line"), result.damaged_lines.front()));
    }
    if (result.torn) warn("torn", "The last line that a run wrote is cut short, and is left out.");
    const std::optional<std::string> unfinished = why_unfinished(result);
    if (unfinished) warn("incomplete", *unfinished + ". Only finished rounds are reported.");
    report.complete = !unfinished && result.damaged_lines.empty();
}

void add_notes_of_executions(const Result& result, Report& report) {
    std::set<std::string> said;
    for (const Note& note : report.warnings) said.insert(note.message);
    for (const auto& [number, execution] : result.executions) {
        std::vector<Note> notes = execution.beginning.notes;
        if (execution.ending) {
            notes.insert(notes.end(), execution.ending->notes.begin(), execution.ending->notes.end());
        }
        for (const Note& note : notes) {
            if (said.insert(note.message).second) report.warnings.push_back(note);
        }
        // What disturbed any execution has disturbed the result.
        for (const Check& check : execution.beginning.checks) {
            const auto known = std::ranges::find(report.run.checks, check.id, &Check::id);
            if (known != report.run.checks.end() && check.status == Check::Status::warn) *known = check;
        }
    }
}

}  // namespace

Report analyse(const Result& result, const ReportRules& rules) {
    const Scenario& scenario = result.header.scenario;
    Report report{.run = result.header, .warnings = result.header.notes, .rules = &rules};
    add_notes_of_executions(result, report);
    warn_of_gaps(result, report);

    const SampleIndex index(result);
    WarningTally tally(rules, result.header.host, scenario.threshold);
    for (const Table& table : scenario.tables) {
        const std::vector<Pairing>& pairings = result.header.pairings.at(report.tables.size());
        TableReport reported{.name = table.name,
                             .title = table.title,
                             .measure = table.measure,
                             .cells = {},
                             .keys = rules.keys()};
        for (const Cell& cell : table.cells) {
            const Pairing& pairing = pairings.at(reported.cells.size());
            const PairedSamples samples = index.paired(pairing, table.measure);
            CellReport& done = reported.cells.emplace_back(report_cell(cell, pairing, samples, scenario));
            done.baseline.clients = client_times(samples.baseline, result.header.host.clients);
            done.variant.clients = client_times(samples.variant, result.header.host.clients);
            tally.flag(done, samples);
            if (pairing.obstacle) continue;
            rules.add_figures(done.baseline,
                              {samples.baseline, samples.rounds, index.inspections_of(pairing.baseline)});
            rules.add_figures(done.variant,
                              {samples.variant, samples.rounds, index.inspections_of(pairing.variant)});
        }
        report.tables.push_back(std::move(reported));
    }
    tally.add_warnings(report);
    rules.sum_up(report, tally.seen());
    flag_noise(report, result);
    report.findings = findings_of(report);
    return report;
}

std::vector<Note> weighty_warnings(const Report& report) {
    std::set<std::string> codes{"incomplete", "damaged", "changed"};
    const bool only_controls = !compares_anything(report);
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            if (!is_control(table) || only_controls)
                codes.insert(cell.weighty_flags.begin(), cell.weighty_flags.end());
        }
    }
    std::vector<Note> warnings;
    for (const Note& warning : report.warnings) {
        if (report.published || codes.erase(warning.code) > 0) warnings.push_back(warning);
    }
    return warnings;
}

std::vector<Note> minor_warnings(std::vector<Note> all, const std::vector<Note>& weighty) {
    std::erase_if(all, [&weighty](const Note& warning) {
        return std::ranges::count(weighty, warning.message, &Note::message) > 0;
    });
    return all;
}

}  // namespace fsshare
