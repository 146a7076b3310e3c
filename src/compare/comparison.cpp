#include "fsshare/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "findings.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "matching.hpp"

namespace fsshare {
namespace {

std::vector<std::string> names_of(std::span<const Report> reports) {
    std::vector<std::string> names;
    for (const Report& report : reports) {
        const std::string& label = report.run.label;
        const auto alike =
            std::ranges::count(reports, label, [](const Report& other) { return other.run.label; });
        names.push_back(alike > 1 || label.empty() ? fmt::format("{} ({})", label, names.size() + 1) : label);
    }
    return names;
}

bool has_figure(const ComparedResult& result) {
    return result.cell != nullptr && result.cell->estimate;
}

/// Among many cells, some 95% interval always misses, so each is judged at this stricter confidence.
double joint_confidence(const Comparison& comparison) {
    const bool only_controls = !compares_anything(comparison.reports.front());
    std::size_t pairs = 0;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            if (has_figure(cell.results.front()) && counts_for_gates(cell, only_controls))
                pairs += static_cast<std::size_t>(std::ranges::count_if(cell.results, has_figure)) - 1;
        }
    }
    return confidence_for(pairs);
}

Change change_of(const RatioEstimate& own, const RatioEstimate& reference, double confidence,
                 double threshold) {
    const RatioEstimate quotient = quotient_of(own, reference);
    const RatioEstimate joint = quotient_of(own, reference, confidence);
    return {.quotient = quotient,
            .joint_interval = joint.interval,
            .verdict = judge(quotient, threshold) == Verdict::same ? Verdict::same : judge(joint, threshold)};
}

void judge_changes(ComparedCell& cell, const Comparison& comparison, double confidence) {
    if (!has_figure(cell.results.front())) return;
    const CellReport& reference = *cell.results.front().cell;
    const std::optional<RatioEstimate> reference_time = time_of_variant(reference);
    for (std::size_t file = 1; file < cell.results.size(); ++file) {
        ComparedResult& result = cell.results[file];
        if (!has_figure(result)) continue;
        result.slowdown =
            change_of(estimate_of(*result.cell), estimate_of(reference), confidence, comparison.threshold);
        if (comparison.reports.front().published || comparison.reports[file].published)
            result.slowdown->verdict.reset();

        const std::optional<RatioEstimate> time = time_of_variant(*result.cell);
        if (time && reference_time &&
            rate_of(result.cell->variant).has_value() == rate_of(reference.variant).has_value()) {
            result.time = change_of(*time, *reference_time, confidence, comparison.threshold);
        }
    }
}

/// By the cells that all files have a figure for.
void rank(Comparison& comparison) {
    const auto counts = [](const ComparedResult& result) {
        return result.cell != nullptr && result.cell->estimate && !result.cell->control;
    };
    std::vector<Cells> common(comparison.reports.size());
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            if (!std::ranges::all_of(cell.results, counts)) continue;
            for (std::size_t file = 0; file < common.size(); ++file)
                common[file].push_back(cell.results[file].cell);
        }
    }
    comparison.ranked_cells = common.front().size();
    if (comparison.ranked_cells > 0) comparison.ranking = ranking_of(common, comparison.threshold);
}

}  // namespace

std::string_view name_of_change(Verdict change) {
    if (change == Verdict::slower) return "higher";
    return change == Verdict::faster ? "lower" : name_of(change);
}

std::size_t ComparedCell::files_that_have_it() const {
    return results.size() -
           static_cast<std::size_t>(std::ranges::count(results, nullptr, &ComparedResult::cell));
}

Comparison compare(std::span<const Report> reports) {
    Comparison comparison{.reports = reports,
                          .names = names_of(reports),
                          .threshold = reports.front().run.scenario.threshold,
                          .tables = match_tables(reports)};
    const double confidence = joint_confidence(comparison);
    for (ComparedTable& table : comparison.tables) {
        for (ComparedCell& cell : table.cells) judge_changes(cell, comparison, confidence);
    }
    comparison.differences = differences_between(reports, comparison.tables);
    rank(comparison);
    comparison.findings = findings_of(comparison);
    comparison.warnings = warnings_of(comparison);
    return comparison;
}

bool has_one_execution(const Report& report) {
    return !report.published && std::ranges::any_of(report.tables, [](const TableReport& table) {
        return std::ranges::any_of(table.cells,
                                   [](const CellReport& cell) { return cell.rounds.size() == 1; });
    });
}

std::optional<RatioEstimate> quotient_of(const std::optional<Change>& change) {
    return change ? std::optional(change->quotient) : std::nullopt;
}

Value name_of(const std::optional<Change>& change) {
    return change && change->verdict ? std::string(name_of_change(*change->verdict)) : Value();
}

bool counts_for_gates(const ComparedCell& cell, bool only_controls) {
    return only_controls || std::ranges::none_of(cell.results, [](const ComparedResult& result) {
               return result.cell != nullptr && result.cell->control;
           });
}

}  // namespace fsshare
