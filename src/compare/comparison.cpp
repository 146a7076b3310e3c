#include "fsshare/compare/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "findings.hpp"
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

void judge_changes(ComparedCell& cell, const Comparison& comparison) {
    const CellReport* reference = cell.results.front().cell;
    if (reference == nullptr || !reference->estimate) return;
    const RatioEstimate& base = *reference->estimate;
    for (std::size_t file = 1; file < cell.results.size(); ++file) {
        ComparedResult& result = cell.results[file];
        if (result.cell == nullptr || !result.cell->estimate) continue;
        const RatioEstimate quotient = quotient_of(*result.cell->estimate, base);
        result.over_reference = quotient;
        if (!comparison.reports.front().published && !comparison.reports[file].published) {
            result.change = judge(quotient, comparison.threshold);
        }
    }
}

void rank(Comparison& comparison) {
    std::vector<const ComparedCell*> common;
    const auto counts = [](const ComparedResult& result) {
        return result.cell != nullptr && result.cell->estimate && !result.cell->control;
    };
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) {
            if (std::ranges::all_of(cell.results, counts)) common.push_back(&cell);
        }
    }
    comparison.ranked_cells = common.size();
    for (std::size_t file = 0; !common.empty() && file < comparison.reports.size(); ++file) {
        std::vector<double> ratios;
        std::vector<double> rates;
        for (const ComparedCell* cell : common) {
            const CellReport& own = *cell->results[file].cell;
            if (own.estimate) ratios.push_back(own.estimate->ratio);
            if (own.variant.bytes_per_second > 0.0) rates.push_back(own.variant.bytes_per_second.value_or(0));
        }
        comparison.ranking.push_back({.file = file,
                                      .slowdown = geometric_mean(ratios),
                                      .bytes_per_second = rates.size() == common.size()
                                                              ? std::optional(geometric_mean(rates))
                                                              : std::nullopt});
    }
    std::ranges::stable_sort(comparison.ranking, {}, &Rank::slowdown);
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
    for (ComparedTable& table : comparison.tables) {
        for (ComparedCell& cell : table.cells) judge_changes(cell, comparison);
    }
    comparison.differences = differences_between(reports, comparison.tables);
    rank(comparison);
    comparison.findings = findings_of(comparison);
    comparison.warnings = warnings_of(comparison);
    return comparison;
}

}  // namespace fsshare
