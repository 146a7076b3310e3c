#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"

namespace fsshare {
namespace {

/// How one file's slowdowns stand to the reference's.
struct Tally {
    std::map<Verdict, std::size_t> changes;
    std::vector<double> unjudged;
    double widest = 0;
    std::string widest_text;

    void add(const ComparedTable& table, const ComparedCell& cell, const ComparedResult& result) {
        if (!result.slowdown || result.cell->control) return;
        const auto& [quotient, joint_interval, verdict] = *result.slowdown;
        if (!verdict) {
            unjudged.push_back(quotient.ratio);
            return;
        }
        ++changes[*verdict];
        const double distance = std::abs(std::log(quotient.ratio));
        if ((verdict != Verdict::slower && verdict != Verdict::faster) || distance <= widest) return;
        widest = distance;
        widest_text = fmt::format(" The widest gap is {} against {}, in {}{}.", ratio_text(*result.cell).text,
                                  ratio_text(*cell.results.front().cell).text, in_quotes(table.heading),
                                  with_parameters(cell.parameters));
    }
};

/// A single execution shows what happened in that run, and not what holds for the disk.
struct Voice {
    bool single_runs;

    [[nodiscard]] std::string opening() const { return single_runs ? "In these runs, " : ""; }
    [[nodiscard]] const char* is() const { return single_runs ? "was" : "is"; }
    [[nodiscard]] const char* are() const { return single_runs ? "were" : "are"; }
    [[nodiscard]] const char* has(std::size_t subjects) const {
        if (single_runs) return "had";
        return subjects > 1 ? "have" : "has";
    }
    [[nodiscard]] const char* takes() const { return single_runs ? "took" : "takes"; }
};

std::string against_reference(const Comparison& comparison, std::size_t file, Voice voice) {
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
    if (tally.widest_text.empty()) {
        const std::size_t unclear = tally.changes[Verdict::inconclusive];
        if (unclear == 0) {
            return fmt::format("{}: every slowdown {} the same within {}.", who, voice.is(),
                               format_percent(comparison.threshold));
        }
        return fmt::format("{}: no slowdown surely differs, though noise could hide a change in {}.", who,
                           counted(unclear, "cell"));
    }
    std::vector<std::string> parts;
    for (const auto& [change, count] : tally.changes) {
        const std::string how =
            change == Verdict::same
                ? "the same within " + format_percent(comparison.threshold)
                : std::string(change == Verdict::inconclusive ? "unclear" : name_of_change(change));
        parts.push_back(
            fmt::format("{} in {}", how, parts.empty() ? counted(count, "cell") : fmt::to_string(count)));
    }
    return fmt::format("{}: the slowdown {} {}.{}", who, voice.is(), listed(parts, "and"), tally.widest_text);
}

std::string with_interval(const RatioEstimate& estimate) {
    const std::string ratio = format_ratio(estimate.ratio) + "× as long";
    return estimate.interval ? fmt::format("{} ({}–{})", ratio, format_bound(estimate.interval->low),
                                           format_bound(estimate.interval->high))
                             : ratio;
}

std::optional<std::string> which_is_fastest(const Comparison& comparison, Voice voice) {
    std::vector<Rank> timed = comparison.ranking;
    std::erase_if(timed, [](const Rank& rank) { return !rank.speed_rank; });
    if (timed.size() < 2) return std::nullopt;
    const auto time_of = [](const Rank& rank) { return rank.time.value_or(RatioEstimate{}); };
    std::ranges::stable_sort(timed, {}, [&](const Rank& rank) { return time_of(rank).ratio; });
    const auto against_fastest = [&](const Rank& rank) {
        return fmt::format("{} {} {}", comparison.names[rank.entrant], voice.takes(),
                           with_interval(quotient_of(time_of(rank), time_of(timed.front()))));
    };
    std::vector<std::string> fastest;
    std::vector<std::string> slower;
    for (const Rank& rank : timed) {
        if (rank.speed_rank == 1U) {
            fastest.push_back(comparison.names[rank.entrant]);
        } else {
            slower.push_back(against_fastest(rank));
        }
    }
    if (slower.empty()) {
        return fmt::format("{} cannot be told apart in speed: {}.", listed(fastest, "and"),
                           against_fastest(timed.back()));
    }
    return fmt::format("{}{} {} the fastest. For the same work, {}.", voice.opening(), listed(fastest, "and"),
                       fastest.size() > 1 ? voice.are() : voice.is(), listed(slower, "and"));
}

std::optional<std::string> which_suffers_least(const Comparison& comparison, Voice voice) {
    const std::vector<Rank>& ranking = comparison.ranking;
    if (ranking.empty() ||
        std::ranges::any_of(ranking, [](const Rank& rank) { return !rank.slowdown.interval; }))
        return std::nullopt;
    const std::string range = fmt::format("{}× against {}×", format_ratio(ranking.front().slowdown.ratio),
                                          format_ratio(ranking.back().slowdown.ratio));
    std::vector<std::string> least;
    for (const Rank& rank : ranking) {
        if (rank.rank == 1) least.push_back(comparison.names[rank.entrant]);
    }
    if (least.size() == ranking.size())
        return fmt::format("Their slowdowns cannot be told apart on average: {}.", range);
    const bool is_slower =
        std::ranges::all_of(ranking, [](const Rank& rank) { return rank.rank > 1 || rank.speed_rank > 1U; });
    return fmt::format("{}{} {} the least slowdown, on average {} on {}.{}", voice.opening(),
                       listed(least, "and"), voice.has(least.size()), range,
                       comparison.names[ranking.back().entrant],
                       is_slower ? " A small slowdown does not make it fast: choose by speed." : "");
}

}  // namespace

std::vector<std::string> findings_of(const Comparison& comparison) {
    const Voice voice{.single_runs = std::ranges::any_of(comparison.reports, has_one_execution)};
    std::vector<std::string> findings;
    // A mean over counts, or over the ends of a timeline, would answer nobody's question.
    for (std::size_t file = 0; file < comparison.reports.size(); ++file) {
        const Report& report = comparison.reports[file];
        if (report.run.scenario.course == Course::rounds) continue;
        // Those of a timeline end with advice.
        const std::size_t answers =
            report.run.scenario.course == Course::timeline ? report.tables.size() : report.findings.size();
        for (std::size_t index = 0; index < std::min(answers, report.findings.size()); ++index)
            findings.push_back(comparison.names[file] + ": " + report.findings[index]);
    }
    if (!findings.empty()) return findings;
    if (auto finding = which_is_fastest(comparison, voice)) findings.push_back(std::move(*finding));
    if (auto finding = which_suffers_least(comparison, voice)) findings.push_back(std::move(*finding));
    for (std::size_t file = 1; file < comparison.reports.size(); ++file)
        findings.push_back(against_reference(comparison, file, voice));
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
            {.code = "one_execution"_code,
             .message =
                 fmt::format("One execution of {} cannot show how much runs differ, so another run may not "
                             "repeat a difference. Before you act on a small one, use `--set executions=5`.",
                             listed(single, "and"))});
    }
    std::vector<std::string> workload;
    for (const Difference& difference : comparison.differences) {
        if (difference.in_workload) workload.push_back(difference.what);
    }
    if (!workload.empty()) {
        warnings.push_back(
            {.code = "other_workload"_code,
             .message = fmt::format("The files differ in {}, so a change need not be the hardware's.",
                                    listed(workload, "and"))});
    }
    return warnings;
}

}  // namespace fsshare
