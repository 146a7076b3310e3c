#include "warning_tally.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "fsshare/base/text.hpp"
#include "warning_weight.hpp"

namespace fsshare {
namespace {

bool paused(const Measurement& trial, const Host& /*host*/) {
    return trial.readings.known<bool>(reading::paused) == true;
}

std::string explain_paused(const Measurement& /*trial*/, const Host& /*host*/) {
    return "The process was suspended during a trial, whose time may include the pause. Run it again.";
}

}  // namespace

WarningTally::WarningTally(const ReportRules& rules, const Host& host, double threshold)
    : host_(host), threshold_(threshold) {
    for (const TrialWarning& warning : rules.declared().trial_warnings)
        tallies_.push_back({.warning = warning});
    tallies_.push_back({.warning = {.code = "paused"_code,
                                    .applies = paused,
                                    .explain = explain_paused,
                                    .spoils = [](const Host& /*host*/) { return true; }}});
}

PairedSamples WarningTally::unspoiled(const PairedSamples& samples) const {
    return samples.without([&](const Measurement& trial) {
        return std::ranges::any_of(tallies_, [&](const Tally& tally) {
            return tally.warning.spoils(host_) && tally.warning.applies(trial, host_);
        });
    });
}

void WarningTally::flag(CellReport& cell, const PairedSamples& measured, const PairedSamples& kept) {
    Samples all = measured.baseline;
    all.insert(all.end(), measured.variant.begin(), measured.variant.end());
    seen_.insert(all.begin(), all.end());
    for (Tally& tally : tallies_) {
        bool touched = false;
        for (const Measurement* trial : all) {
            if (!tally.warning.applies(*trial, host_)) continue;
            if (tally.trials.empty()) tally.explanation = tally.warning.explain(*trial, host_);
            tally.trials.insert(trial);
            touched = true;
        }
        if (!touched) continue;
        cell.flags.emplace_back(tally.warning.code);
        const bool took_too_much =
            tally.warning.spoils(host_) && cell.spoiled > 0 &&
            (cell.spoiled >= kept.baseline.size() || cell.verdict == Verdict::inconclusive);
        if (warning::row_of(tally.warning.code).level == warning::Level::by_weight &&
            (took_too_much || could_change_verdict(tally.warning, cell, kept, host_, threshold_)))
            cell.weighty_flags.emplace_back(tally.warning.code);
    }
}

void WarningTally::add_warnings(Report& report) const {
    for (const Tally& tally : tallies_) {
        if (tally.trials.empty()) continue;
        report.warnings.push_back(
            {.code = std::string(tally.warning.code),
             .message = fmt::format("{} ({} of {})", tally.explanation, tally.trials.size(),
                                    counted(seen_.size(), "sample"))});
    }
}

}  // namespace fsshare
