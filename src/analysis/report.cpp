#include "fsshare/analysis/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <utility>
#include "doubts.hpp"
#include "findings.hpp"
#include "fsshare/base/text.hpp"
#include "noise.hpp"
#include "samples.hpp"

namespace fsshare {
namespace {

/// Flags cells, and sums up each doubt as one warning.
class DoubtTally {
public:
    explicit DoubtTally(const Host& host) : host_(host), tallies_(doubts().size()) {}

    void flag(CellReport& cell, const PairedSamples& samples) {
        Samples all = samples.baseline;
        all.insert(all.end(), samples.variant.begin(), samples.variant.end());
        seen_.insert(all.begin(), all.end());
        cold_reads_ |=
            std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_cold(*trial); });
        warm_reads_ |=
            std::ranges::any_of(all, [](const Measurement* trial) { return meant_to_be_warm(*trial); });
        for (std::size_t index = 0; index < tallies_.size(); ++index) {
            const Doubt& doubt = doubts()[index];
            Tally& tally = tallies_[index];
            bool touched = false;
            for (const Measurement* trial : all) {
                if (!doubt.applies(*trial, host_)) continue;
                if (tally.trials.empty()) tally.explanation = doubt.explain(*trial, host_);
                tally.trials.insert(trial);
                touched = true;
            }
            if (touched) cell.flags.emplace_back(doubt.code);
        }
    }

    void conclude(Report& report) const {
        report.reads_were_cold = cold_reads_;
        report.has_warm_reads = warm_reads_;
        for (std::size_t index = 0; index < tallies_.size(); ++index) {
            const Tally& tally = tallies_[index];
            if (tally.trials.empty()) continue;
            if (doubts()[index].about_cache) report.reads_were_cold = false;
            report.warnings.push_back(
                {.code = std::string(doubts()[index].code),
                 .message = fmt::format("{} ({} of {})", tally.explanation, tally.trials.size(),
                                        counted(seen_.size(), "sample"))});
        }
    }

private:
    struct Tally {
        std::set<const Measurement*> trials;
        std::string explanation;
    };

    const Host& host_;
    std::vector<Tally> tallies_;
    std::set<const Measurement*> seen_;
    bool cold_reads_ = false;
    bool warm_reads_ = false;
};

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

Report analyse(const Result& result) {
    const Scenario& scenario = result.header.scenario;
    Report report{.run = result.header, .warnings = result.header.notes};
    add_notes_of_executions(result, report);
    warn_of_gaps(result, report);

    const SampleIndex index(result);
    DoubtTally tally(result.header.host);
    for (const Table& table : scenario.tables) {
        const std::vector<Pairing>& pairings = result.header.pairings.at(report.tables.size());
        TableReport reported{.name = table.name, .title = table.title, .measure = table.measure, .cells = {}};
        for (const Cell& cell : table.cells) {
            const Pairing& pairing = pairings.at(reported.cells.size());
            const PairedSamples samples = index.paired(pairing, table.measure);
            CellReport& done = reported.cells.emplace_back(report_cell(cell, pairing, samples, scenario));
            tally.flag(done, samples);
            if (pairing.obstacle) continue;
            done.baseline.layout = index.layout_of(pairing.baseline);
            done.variant.layout = index.layout_of(pairing.variant);
        }
        report.tables.push_back(std::move(reported));
    }
    tally.conclude(report);
    flag_noise(report, result);
    report.findings = findings_of(report);
    return report;
}

}  // namespace fsshare
