#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

std::string ratio_text(const CellReport& cell) {
    return cell.estimate ? format_ratio(cell.estimate->ratio) + "×" : "–";
}

/// How one file's cells stand to the reference's.
struct Tally {
    std::map<Verdict, std::size_t> changes;
    std::vector<double> unjudged;
    double widest = 0;
    std::string widest_text;

    void add(const ComparedTable& table, const ComparedCell& cell, const ComparedResult& result) {
        if (!result.over_reference || result.cell->control) return;
        if (!result.change) {
            unjudged.push_back(result.over_reference->ratio);
            return;
        }
        ++changes[*result.change];
        const double distance = std::abs(std::log(result.over_reference->ratio));
        if ((result.change != Verdict::slower && result.change != Verdict::faster) || distance <= widest) {
            return;
        }
        widest = distance;
        widest_text = fmt::format(" The widest gap is {} against {}, in {}{}.", ratio_text(*result.cell),
                                  ratio_text(*cell.results.front().cell), in_quotes(table.heading),
                                  with_parameters(cell.parameters));
    }
};

std::string against_reference(const Comparison& comparison, std::size_t file) {
    Tally tally;
    for (const ComparedTable& table : comparison.tables) {
        for (const ComparedCell& cell : table.cells) tally.add(table, cell, cell.results[file]);
    }
    const std::string who = fmt::format("{} against {}", comparison.names[file], comparison.names.front());
    if (!tally.unjudged.empty()) {
        return fmt::format(
            "{}: its slowdowns are {}× as large on average, over {}. Published figures have no interval, so "
            "that is not judged.",
            who, format_ratio(geometric_mean(tally.unjudged)), counted(tally.unjudged.size(), "cell"));
    }
    if (tally.changes.empty()) return who + ": they have no measured cell in common, controls apart.";
    std::vector<std::string> parts;
    for (const auto& [change, count] : tally.changes) {
        const std::string how = change == Verdict::same
                                    ? "the same within " + format_percent(comparison.threshold)
                                    : std::string(name_of_change(change));
        parts.push_back(
            fmt::format("{} in {}", how, parts.empty() ? counted(count, "cell") : fmt::to_string(count)));
    }
    return fmt::format("{}: the slowdown is {}.{}", who, listed(parts, "and"), tally.widest_text);
}

/// The least slowdown need not be the best disk.
std::optional<std::string> fastest_is_another(const Comparison& comparison) {
    if (comparison.ranking.empty()) return std::nullopt;
    const Rank& steadiest = comparison.ranking.front();
    const Rank& fastest = *std::ranges::max_element(comparison.ranking, {}, &Rank::bytes_per_second);
    const double own = steadiest.bytes_per_second.value_or(0);
    const double best = fastest.bytes_per_second.value_or(0);
    if (own <= 0 || best < own * (1 + comparison.threshold)) return std::nullopt;
    return fmt::format("{} has the least slowdown, but {} is faster in the variants: {} against {}.",
                       comparison.names[steadiest.file], comparison.names[fastest.file], format_rate(best),
                       format_rate(own));
}

bool has_one_execution(const Report& report) {
    return !report.published && std::ranges::any_of(report.tables, [](const TableReport& table) {
        return std::ranges::any_of(table.cells,
                                   [](const CellReport& cell) { return cell.rounds.size() == 1; });
    });
}

}  // namespace

std::vector<std::string> findings_of(const Comparison& comparison) {
    std::vector<std::string> findings;
    for (std::size_t file = 1; file < comparison.reports.size(); ++file) {
        findings.push_back(against_reference(comparison, file));
    }
    if (auto finding = fastest_is_another(comparison)) findings.push_back(std::move(*finding));
    return findings;
}

std::vector<Note> warnings_of(const Comparison& comparison) {
    std::vector<Note> warnings;
    std::vector<std::string> single;
    for (std::size_t file = 0; file < comparison.reports.size(); ++file) {
        if (has_one_execution(comparison.reports[file])) single.push_back(comparison.names[file]);
        for (const Note& own : comparison.reports[file].warnings) {
            warnings.push_back(
                {.code = own.code, .message = fmt::format("{}: {}", comparison.names[file], own.message)});
        }
    }
    if (!single.empty()) {
        warnings.push_back(
            {.code = "one_execution",
             .message = fmt::format("The intervals of {} rest on one execution, and leave out the spread "
                                    "between runs. `--set executions=5` or `--append` adds it.",
                                    listed(single, "and"))});
    }
    const Fields& keys = std::ranges::max_element(comparison.reports, {}, [](const Report& report) {
                             return report.run.scenario.defaults.size();
                         })->run.scenario.defaults;
    std::vector<std::string> workload;
    for (const Difference& difference : comparison.differences) {
        const std::string& what = difference.what;
        if (keys.find(what) != nullptr || what == "measure" || what.starts_with("baseline_") ||
            what.starts_with("variant_")) {
            workload.push_back(what);
        }
    }
    if (!workload.empty()) {
        warnings.push_back(
            {.code = "other_workload",
             .message = fmt::format("The files differ in {}, so a change need not be the hardware's.",
                                    listed(workload, "and"))});
    }
    return warnings;
}

}  // namespace fsshare
