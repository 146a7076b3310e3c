#include "noise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/stats/noise.hpp"
#include "fsshare/stats/sturdy.hpp"

namespace fsshare {
namespace {

/// One execution's rounds of one cell.
struct ExecutionRounds {
    std::span<const double> baseline;
    std::span<const double> variant;
    /// Without repeats.
    std::size_t count;
    const Execution& execution;
    const CellReport& cell;
    const Report& report;
};

/// Something wrong with a cell's rounds. A warning gives the message of the one with the most weight.
struct Symptom {
    double weight;
    std::string message;
};

using Symptoms = std::vector<Symptom>;

/// The series to search for drift and outliers: each arm's rounds. The executions' means are searched once,
/// along with the first execution.
std::vector<std::vector<double>> rows_to_search(const ExecutionRounds& rounds) {
    std::vector<std::vector<double>> rows{{rounds.baseline.begin(), rounds.baseline.end()},
                                          {rounds.variant.begin(), rounds.variant.end()}};
    const CellReport& cell = rounds.cell;
    if (rounds.baseline.data() != cell.baseline.values.data()) return rows;
    for (const ArmReport* arm : {&cell.baseline, &cell.variant}) {
        std::vector<double>& means = rows.emplace_back();
        for (const auto execution : groups_of(arm->values, cell.rounds)) {
            means.push_back(geometric_mean(execution));
        }
    }
    return rows;
}

Symptoms drift(const ExecutionRounds& rounds) {
    Symptoms symptoms;
    for (const std::vector<double>& times : rows_to_search(rounds)) {
        const std::optional<double> factor = drift_in(times);
        if (!factor) continue;
        symptoms.push_back({.weight = std::abs(std::log(*factor)),
                            .message = fmt::format("Times drifted: at the end, one arm took {}× as long as "
                                                   "at the start. Pairing cancels most of that.",
                                                   format_ratio(*factor))});
    }
    return symptoms;
}

Symptoms outliers(const ExecutionRounds& rounds) {
    Symptoms symptoms;
    for (const std::vector<double>& times : rows_to_search(rounds)) {
        for (const double factor : outliers_in(times)) {
            symptoms.push_back(
                {.weight = std::abs(std::log(factor)),
                 .message =
                     fmt::format("Some times stand out, one at {}× its arm's median time. "
                                 "{}",
                                 format_ratio(factor),
                                 rounds.cell.trimmed > 0 ? "The figure rests on the middle pairs."
                                                         : "None is dropped, so they widen the interval.")});
        }
    }
    return symptoms;
}

Symptoms cut_short(const ExecutionRounds& rounds) {
    const auto done = static_cast<std::int64_t>(rounds.count);
    const std::int64_t asked = rounds.execution.beginning.rounds;
    if (!rounds.execution.finished() || done + static_cast<std::int64_t>(rounds.cell.spoiled) >= asked)
        return {};
    return {
        {.weight = -static_cast<double>(done),
         .message = fmt::format(
             "The {0} cut the rounds from {1} to as few as {2}. Raise {3}, or {4}.",
             rounds.report.run.scenario.write_limit ? "limits on time and writing" : "time limit", asked,
             done, limits_of(rounds.report.run.scenario), rounds.report.rules->declared().how_to_shorten)}};
}

double half_width(const std::optional<RatioEstimate>& estimate) {
    return estimate && estimate->interval ? estimate->interval->high / estimate->ratio - 1 : 0;
}

Symptoms imprecise(const ExecutionRounds& rounds) {
    const std::optional<double>& asked = rounds.execution.beginning.precision;
    const double reached = half_width(rounds.cell.estimate);
    if (!asked || !rounds.execution.finished()) return {};
    const double enough =
        rounds.execution.beginning.sturdy ? precision_for(estimate_of(rounds.cell).ratio, *asked) : *asked;
    if (reached <= enough * (1 + 1e-6)) return {};
    const std::string remedy =
        rounds.cell.rounds.size() > 1
            ? "It rests on the executions' means, so more executions narrow it."
            : fmt::format("Raise {} for a narrower one.", limits_of(rounds.report.run.scenario));
    return {{.weight = reached,
             .message = fmt::format("A precision of {} was not reached; the widest interval is ±{}. {}",
                                    format_percent(asked.value_or(0)), format_percent(reached), remedy)}};
}

/// Flags the cells for which `symptoms_of` finds any, and warns of the worst.
void flag(Report& report, const char* code,
          const std::function<Symptoms(const CellReport&, const Pairing&)>& symptoms_of) {
    std::optional<Symptom> worst;
    std::size_t flagged = 0;
    std::size_t all = 0;
    for (std::size_t table = 0; table < report.tables.size(); ++table) {
        std::vector<CellReport>& cells = report.tables[table].cells;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (!cells[index].estimate) continue;
            ++all;
            const Symptoms symptoms = symptoms_of(cells[index], report.run.pairings[table][index]);
            if (symptoms.empty()) continue;
            cells[index].flags.emplace_back(code);
            ++flagged;
            const Symptom& symptom = *std::ranges::max_element(symptoms, {}, &Symptom::weight);
            if (!worst || symptom.weight > worst->weight) worst = symptom;
        }
    }
    if (worst) {
        report.warnings.push_back(
            {.code = code,
             .message = fmt::format("{} ({} of {})", worst->message, flagged, counted(all, "cell"))});
    }
}

void flag_by_execution(Report& report, const Result& result, const char* code,
                       Symptoms (*rule)(const ExecutionRounds&)) {
    flag(report, code, [&](const CellReport& cell, const Pairing& /*pairing*/) {
        const auto baselines = groups_of(cell.baseline.values, cell.rounds);
        const auto variants = groups_of(cell.variant.values, cell.rounds);
        const std::vector<std::size_t> counts = whole_rounds_of(cell);
        Symptoms symptoms;
        for (std::size_t place = 0; place < cell.executions.size(); ++place) {
            const Symptoms found = rule({.baseline = baselines[place],
                                         .variant = variants[place],
                                         .count = counts[place],
                                         .execution = result.executions.at(cell.executions[place]),
                                         .cell = cell,
                                         .report = report});
            symptoms.insert(symptoms.end(), found.begin(), found.end());
        }
        return symptoms;
    });
}

/// A control that differs casts doubt on itself, and on the cells that share one of its trials.
void flag_controls(Report& report) {
    std::map<TrialId, double> ratios;
    for (std::size_t table = 0; table < report.tables.size(); ++table) {
        const std::vector<CellReport>& cells = report.tables[table].cells;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const CellReport& cell = cells[index];
            if (!cell.control || !cell.estimate || !cell.differs()) continue;
            const Pairing& pairing = report.run.pairings[table][index];
            ratios[pairing.baseline] = ratios[pairing.variant] = cell.estimate->ratio;
        }
    }
    flag(report, "control_differs"_code, [&ratios](const CellReport& /*cell*/, const Pairing& pairing) {
        Symptoms symptoms;
        for (const TrialId trial : {pairing.baseline, pairing.variant}) {
            const auto found = ratios.find(trial);
            if (found == ratios.end()) continue;
            symptoms.push_back(
                {.weight = std::abs(std::log(found->second)),
                 .message = fmt::format("Equal work took {}× as long in a control. That is chance in one "
                                        "control of twenty; otherwise, distrust differences of that size.",
                                        format_ratio(found->second))});
        }
        return symptoms;
    });
}

}  // namespace

void flag_noise(Report& report, const Result& result) {
    // A guide gives each cell the rounds that it needs.
    if (report.run.scenario.course != Course::rounds) return;
    flag_by_execution(report, result, "drift"_code, drift);
    flag_by_execution(report, result, "outliers"_code, outliers);
    flag_controls(report);
    // A lost line looks like a round that was cut.
    if (result.damaged_lines.empty()) flag_by_execution(report, result, "time_limit"_code, cut_short);
    flag_by_execution(report, result, "imprecise"_code, imprecise);
}

}  // namespace fsshare
