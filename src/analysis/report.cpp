#include "fsshare/analysis/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "doubts.hpp"
#include "findings.hpp"
#include "fsshare/base/text.hpp"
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
                       double threshold) {
    CellReport report{.parameters = cell.parameters,
                      .baseline = summarise_arm(cell.baseline, samples.baseline),
                      .variant = summarise_arm(cell.variant, samples.variant),
                      .control = pairing.same_calls};
    report.estimate = paired_ratio(report.baseline.values, report.variant.values);
    if (pairing.obstacle) {
        report.verdict = Verdict::unsupported;
        report.reason = pairing.obstacle;
    } else if (report.estimate) {
        report.verdict = judge(*report.estimate, threshold);
    } else {
        report.reason =
            samples.baseline.empty() ? "no round was finished" : "a trial took no measurable time";
    }
    return report;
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
    if (result.torn) warn("torn", "The last line of the result file is cut short, and is left out.");
    if (!result.ending) {
        warn("incomplete", "The run was killed or is still going. Only finished rounds are reported.");
    } else if (result.ending->cause) {
        warn("incomplete", fmt::format("The run ended early ({}). Only finished rounds are reported.",
                                       *result.ending->cause));
    }
    report.complete = result.ending && !result.ending->cause && result.damaged_lines.empty();
}

}  // namespace

Report analyse(const Result& result) {
    const Scenario& scenario = result.header.scenario;
    Report report{.run = result.header, .warnings = result.header.notes};
    warn_of_gaps(result, report);

    const SampleIndex index(result);
    DoubtTally tally(result.header.host);
    for (const Table& table : scenario.tables) {
        const std::vector<Pairing>& pairings = result.header.pairings.at(report.tables.size());
        TableReport reported{.name = table.name, .title = table.title, .measure = table.measure, .cells = {}};
        for (const Cell& cell : table.cells) {
            const Pairing& pairing = pairings.at(reported.cells.size());
            const PairedSamples samples = index.paired(pairing, table.measure);
            CellReport& done =
                reported.cells.emplace_back(report_cell(cell, pairing, samples, scenario.threshold));
            tally.flag(done, samples);
            if (pairing.obstacle) continue;
            done.baseline.layout = index.layout_of(pairing.baseline);
            done.variant.layout = index.layout_of(pairing.variant);
        }
        report.tables.push_back(std::move(reported));
    }
    tally.conclude(report);
    report.findings = findings_of(report);
    return report;
}

}  // namespace fsshare
