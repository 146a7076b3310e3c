#include "fsshare/compare/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "fsshare/result/counts.hpp"

namespace fsshare {
namespace {

/// Holds one figure of every cell to a limit.
class CellGate {
public:
    CellGate(const Comparison& comparison, std::optional<Change> ComparedResult::* figure, double limit)
        : limit_(limit) {
        const bool only_controls = !compares_anything(comparison.reports.front());
        for (const ComparedTable& table : comparison.tables) {
            for (const ComparedCell& cell : table.cells) {
                for (std::size_t file = 1;
                     file < cell.results.size() && counts_for_gates(cell, only_controls); ++file) {
                    const std::optional<Change>& change = cell.results[file].*figure;
                    if (change && change->joint_interval) {
                        add(change->joint_interval->low, change->quotient.ratio, file,
                            fmt::format("{} on {}{}", table.name, comparison.names[file],
                                        with_parameters(cell.parameters)));
                    } else if (cell.results[file].cell != nullptr || cell.results.front().cell != nullptr) {
                        ++unjudged_;
                    }
                }
            }
        }
    }

    [[nodiscard]] bool fails(std::size_t file) const { return failing_files_.contains(file); }

    void report(GateOutcome& outcome, std::vector<Note>& warnings, const char* flag, const char* noun) const {
        if (judged_ == 0) {
            throw InputError(
                fmt::format("{} can judge no cell: it needs cells that the reference and another file both "
                            "have, with intervals, which published tables and single rounds lack",
                            flag));
        }
        if (unjudged_ > 0) {
            outcome.messages.push_back(
                fmt::format("warning: {} cannot judge {} that one side lacks or has without an interval",
                            flag, counted(unjudged_, "cell")));
        }
        if (above_ == 0 && most_in_doubt_ > 0) {
            warnings.push_back({.code = "undecided"_code,
                                .message = fmt::format(
                                    "{} passes only because the noise is too large to be sure: the {} of {} "
                                    "seems {}× the reference's. More rounds and executions would decide.",
                                    flag, noun, in_doubt_, format_ratio(most_in_doubt_))});
        }
        if (above_ == 0) return;
        outcome.passed = false;
        outcome.messages.push_back(fmt::format(
            "in {}, the {} is surely more than {} above the reference's; the worst is {}, by at least {}",
            counted(above_, "cell"), noun, format_percent(limit_), worst_, format_percent(highest_ - 1)));
    }

private:
    void add(double low, double ratio, std::size_t file, std::string name) {
        ++judged_;
        if (low <= 1 + limit_ && ratio > std::max(1 + limit_, most_in_doubt_))
            std::tie(most_in_doubt_, in_doubt_) = std::pair(ratio, name);
        if (low <= 1 + limit_) return;
        ++above_;
        failing_files_.insert(file);
        if (low <= highest_) return;
        highest_ = low;
        worst_ = std::move(name);
    }

    double limit_;
    std::size_t judged_ = 0;
    std::size_t unjudged_ = 0;
    std::size_t above_ = 0;
    std::set<std::size_t> failing_files_;
    double highest_ = 0;
    std::string worst_;
    /// The cell that lies furthest above the limit without that being sure.
    double most_in_doubt_ = 0;
    std::string in_doubt_;
};

/// The largest ratio of times among a file's cells that are surely slower, or else its sure ratio over all
/// cells.
std::optional<double> sure_loss_of_speed(const Comparison& comparison, std::size_t file) {
    std::optional<double> worst;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            const std::optional<Change>& time = cell.results[file].time;
            if (time && time->verdict == Verdict::slower)
                worst = std::max(worst.value_or(0), time->quotient.ratio);
        }
    }
    if (worst || comparison.ranking.empty()) return worst;
    const Rank& reference = *std::ranges::find(comparison.ranking, std::size_t{0}, &Rank::entrant);
    const Rank& own = *std::ranges::find(comparison.ranking, file, &Rank::entrant);
    if (!reference.speed_rank || !own.speed_rank || !reference.time || !own.time) return std::nullopt;
    const RatioEstimate quotient =
        quotient_of(*own.time, *reference.time, confidence_for(comparison.reports.size() - 1));
    return judge(quotient, comparison.threshold) == Verdict::slower ? std::optional(quotient.ratio)
                                                                    : std::nullopt;
}

/// Two searches for the most that keep up share few cells, so their answers are held against each other.
GateOutcome hold_counts_to(double limit, const Comparison& comparison) {
    GateOutcome outcome;
    bool has_judged = false;
    for (std::size_t file = 1; file < comparison.reports.size(); ++file) {
        for (const BestCount& own : storage_of(comparison.reports[file]).best) {
            for (const BestCount& usual : storage_of(comparison.reports.front()).best) {
                if (own.work != usual.work || own.parameters != usual.parameters) continue;
                has_judged = true;
                // All that is sure is that fewer than `next_streams` keep up.
                if (!own.next_streams || static_cast<double>(usual.streams) <=
                                             static_cast<double>(*own.next_streams - 1) * (1 + limit))
                    continue;
                outcome.passed = false;
                outcome.messages.push_back(fmt::format(
                    "for {}{}, {} keep up in the reference, and only {} on {}", own.work,
                    with_parameters(own.parameters), usual.streams, own.streams, comparison.names[file]));
            }
        }
    }
    if (!has_judged) {
        throw InputError(
            "the limit can judge nothing: it needs a search that the reference and another file both have");
    }
    return outcome;
}

}  // namespace

GateOutcome hold_to(const ComparisonLimits& limits, Comparison& comparison) {
    const Scenario& reference = comparison.reports.front().run.scenario;
    if ((limits.slowdown || limits.time) && reference.course == Course::best_count &&
        std::ranges::any_of(reference.tables, is_about_a_rate)) {
        return hold_counts_to(std::min(limits.slowdown.value_or(HUGE_VAL), limits.time.value_or(HUGE_VAL)),
                              comparison);
    }
    GateOutcome outcome;
    if (limits.slowdown) {
        const CellGate gate(comparison, &ComparedResult::slowdown, *limits.slowdown);
        gate.report(outcome, comparison.warnings, "--fail-above", "slowdown");
        for (std::size_t file = 1; file < comparison.reports.size(); ++file) {
            const std::optional<double> loss = sure_loss_of_speed(comparison, file);
            if (gate.fails(file) || !loss) continue;
            comparison.warnings.push_back(
                {.code = "slower_disk"_code,
                 .message = fmt::format("{} passes --fail-above, which judges only slowdowns, but takes up "
                                        "to {}× as long as the reference.{}",
                                        comparison.names[file], format_ratio(*loss),
                                        limits.time ? "" : " `--fail-slower` judges speed.")});
        }
    }
    if (limits.time) {
        CellGate(comparison, &ComparedResult::time, *limits.time)
            .report(outcome, comparison.warnings, "--fail-slower", "time");
    }
    if (!outcome.passed && std::ranges::any_of(comparison.reports, has_one_execution)) {
        outcome.messages.emplace_back(
            "that rests on single executions, which cannot show how much runs differ; a gate needs `--set "
            "executions=5`");
    }
    return outcome;
}

}  // namespace fsshare
