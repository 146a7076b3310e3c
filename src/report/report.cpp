#include "fsshare/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "fsshare/base/text.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/report/samples.hpp"
#include "fsshare/stats/sturdy.hpp"
#include "noise.hpp"
#include "warning_tally.hpp"

namespace fsshare {
namespace {

/// The run went on until it was sure, which the sturdy estimate allows for.
bool is_sturdy(const Result& result) {
    return std::ranges::all_of(result.executions,
                               [](const auto& entry) { return entry.second.beginning.sturdy; });
}

CellReport report_cell(const Cell& cell, const Compared& compared, const Pairing& pairing,
                       const PairedSamples& samples, const Result& result) {
    const Scenario& scenario = result.header.scenario;
    const Seed seed(scenario.seed);
    CellReport report{
        .parameters = cell.parameters,
        .baseline = summarise_arm(cell.baseline, samples.baseline, compared, samples.rounds, seed),
        .variant = summarise_arm(cell.variant, samples.variant, compared, samples.rounds, seed),
        .control = pairing.same_calls,
        .rounds = samples.rounds,
        .executions = samples.executions,
        .compared = compared};
    for (const auto& [baseline, variant] : samples.earlier) {
        report.baseline.earlier_values.push_back(baseline);
        report.variant.earlier_values.push_back(variant);
    }
    const SturdyRatio sturdy = ratio_of(samples, compared, is_sturdy(result));
    report.estimate = sturdy.estimate;
    report.trimmed = sturdy.trimmed;
    if (is_sturdy(result) && std::ranges::count(samples.repeats, true) > 0) report.repeats = samples.repeats;
    if (samples.is_in_doubt) report.flags = report.weighty_flags = {speed_in_doubt_flag};
    if (samples.is_outdated) report.flags = report.weighty_flags = {earlier_speed_flag};
    if (pairing.obstacle) {
        report.verdict = Verdict::unsupported;
        report.reason = pairing.obstacle;
    } else if (report.estimate) {
        report.verdict = judge(*report.estimate, scenario.threshold);
        if (report.verdict == Verdict::inconclusive) {
            report.samples_to_settle = samples_to_settle(*report.estimate, scenario.threshold);
            // The interval rests on the middle pairs alone, so further rounds count only in that proportion.
            if (report.samples_to_settle && report.rounds.size() == 1 &&
                report.trimmed > count_repeats(report)) {
                *report.samples_to_settle =
                    *report.samples_to_settle * samples.baseline.size() / report.estimate->samples;
            }
        }
        Spread below = report.baseline.spread.value_or(Spread{});
        Spread above = report.variant.spread.value_or(Spread{});
        if (compared.better == Better::higher) std::swap(below, above);
        report.ratio_of_means = ratio_of_means(below, above);
    } else if (samples.baseline.empty()) {
        report.reason = "no round was finished";
    } else {
        report.reason = compared.is_time()
                            ? "a trial took no measurable time"
                            : fmt::format("a trial gave no {} above 0; on average it went from {} to {}",
                                          compared.name, text_of(mean(report.baseline.values), compared.unit),
                                          text_of(mean(report.variant.values), compared.unit));
    }
    return report;
}

void complete_arm(ArmReport& arm, const CellReport& cell, const Samples& trials, const SampleIndex& index,
                  TrialId trial, const ReportRules& rules) {
    const Figures figures = rules.declared().figures;
    // The first of the figures that come from a look at the setup says which setup is typical.
    const auto inspected = std::ranges::find(figures, Summing::inspected, &Figure::summing);
    const bool has_setups = inspected != figures.end() && cell.verdict != Verdict::unsupported;
    double typical_time = 0;
    if (!trials.empty()) {
        typical_time = cell.compared.is_time() ? typical_value_of(arm, cell)
                                               : geometric_mean(values_of(trials, {}), cell.rounds);
    }
    ArmSamples samples{
        .trials = trials,
        .rounds = cell.rounds,
        .typical_time = typical_time,
        .typical_setup = index.typical_setup_of(trial, has_setups ? inspected->reading : nullptr)};
    for (const Measurement* own : trials) samples.latencies.add(own->latencies);
    add_figures(arm, figures, samples);
    for (const char* name : rules.declared().readings_to_keep) arm.readings[name] = readings_of(trials, name);
    for (const double share : {0.1, 0.5, 0.75, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 0.9999}) {
        const std::optional<Seconds> time = samples.latencies.percentile(share);
        if (time && (share <= 0.5 || (1 - share) * static_cast<double>(samples.latencies.count()) >= 1))
            arm.percentiles.emplace_back(share, time->count());
    }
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
        warn("damaged"_code,
             fmt::format("{} of the result file could not be read, first line {}. The rest is reported.",
                         counted(result.damaged_lines.size(), "line"), result.damaged_lines.front()));
    }
    if (result.torn) warn("torn"_code, "The last line that a run wrote is cut short, and is left out.");
    const std::optional<std::string> unfinished = why_unfinished(result);
    if (unfinished) warn("incomplete"_code, *unfinished + ". Only finished rounds are reported.");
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
    const bool drops_spoiled = std::ranges::all_of(
        result.executions, [](const auto& entry) { return entry.second.beginning.drops_spoiled; });
    WarningTally tally(rules, result.header.host, scenario.threshold);
    for (const Table& table : scenario.tables) {
        const std::vector<Pairing>& pairings = result.header.pairings.at(report.tables.size());
        TableReport reported{.name = table.name,
                             .title = table.title,
                             .measure = table.measure,
                             .cells = {},
                             .keys = rules.declared().keys};
        for (const Cell& cell : table.cells) {
            const Pairing& pairing = pairings.at(reported.cells.size());
            const PairedSamples all = index.paired(pairing, table);
            const PairedSamples samples = drops_spoiled ? tally.unspoiled(all) : all;
            CellReport& done =
                reported.cells.emplace_back(report_cell(cell, table.compared, pairing, samples, result));
            done.spoiled = all.baseline.size() - samples.baseline.size();
            if (samples.baseline.empty() && done.spoiled > 0)
                done.reason = "every round was spoiled, as the warning says";
            done.baseline.clients = client_times(samples.baseline, result.header.host.clients);
            done.variant.clients = client_times(samples.variant, result.header.host.clients);
            tally.flag(done, all, samples);
            complete_arm(done.baseline, done, samples.baseline, index, pairing.baseline, rules);
            complete_arm(done.variant, done, samples.variant, index, pairing.variant, rules);
            rules.review(done, samples);
        }
        report.tables.push_back(std::move(reported));
    }
    tally.add_warnings(report);
    rules.sum_up(report, {.result = result, .index = index, .trials = tally.seen()});
    flag_noise(report, result);
    report.findings = rules.findings(report);
    return report;
}

std::vector<std::size_t> whole_rounds_of(const CellReport& cell) {
    if (cell.repeats.empty()) return cell.rounds;
    std::vector<std::size_t> rounds;
    auto first = cell.repeats.begin();
    for (const std::size_t pairs : cell.rounds) {
        const auto end = first + static_cast<std::ptrdiff_t>(pairs);
        rounds.push_back(static_cast<std::size_t>(1 + std::count(first + 1, end, false)));
        first = end;
    }
    return rounds;
}

std::size_t count_repeats(const CellReport& cell) {
    const std::vector<std::size_t> rounds = whole_rounds_of(cell);
    return cell.repeats.empty() ? 0 : cell.repeats.size() - std::reduce(rounds.begin(), rounds.end());
}

double typical_value_of(const ArmReport& arm, const CellReport& cell) {
    const double own = geometric_mean(arm.values, cell.rounds);
    if (cell.trimmed == 0 || !cell.estimate) return own;
    // The middle pairs give the ratio, and all pairs the level.
    const double level = std::sqrt(geometric_mean(cell.baseline.values, cell.rounds) *
                                   geometric_mean(cell.variant.values, cell.rounds));
    return level * std::pow(cell.estimate->ratio,
                            (&arm == &cell.variant) == (cell.compared.better == Better::lower) ? 0.5 : -0.5);
}

std::string_view instead_of_a_verdict(const CellReport& cell) {
    for (const std::string& flag : cell.flags) {
        const std::string_view words = warning::row_of(flag).instead_of_a_verdict;
        if (cell.verdict == Verdict::inconclusive && !words.empty()) return words;
    }
    return {};
}

void leave_out(Report& report,
               const std::function<bool(const TableReport&, const CellReport&)>& is_left_out) {
    const auto erase = [](auto& from, std::size_t index) {
        from.erase(from.begin() + static_cast<std::ptrdiff_t>(index));
    };
    std::vector<Table>& planned = report.run.scenario.tables;
    for (std::size_t table = report.tables.size(); table-- > 0;) {
        std::vector<CellReport>& cells = report.tables[table].cells;
        for (std::size_t cell = cells.size(); cell-- > 0;) {
            if (!is_left_out(report.tables[table], cells[cell])) continue;
            erase(cells, cell);
            erase(planned[table].cells, cell);
            erase(report.run.pairings[table], cell);
        }
        if (!cells.empty()) continue;
        erase(report.tables, table);
        erase(planned, table);
        erase(report.run.pairings, table);
    }
}

bool is_worth_acting_on(double ratio) {
    return std::abs(std::log(ratio)) >= std::log1p(least_effect_to_act_on);
}

std::vector<Note> weighty_warnings(const Report& report) {
    std::set<std::string> codes;
    for (const warning::Row& row : warning::table) {
        if (row.level == warning::Level::always) codes.emplace(row.code);
    }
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
