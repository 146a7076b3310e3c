#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/compare/gate.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/inputs/stored.hpp"
#include "fsshare/layout/selection.hpp"
#include "fsshare/report/output.hpp"
#include "layout_output.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct CompareCommand : ViewFlags {
    std::vector<std::string> paths;
    std::optional<std::string> fail_above;
    std::optional<std::string> fail_slower;
    ReportDetails details;
};

std::optional<double> share_of(const char* flag, const std::optional<std::string>& written) {
    if (!written) return std::nullopt;
    try {
        return parse_percent(trimmed(*written).ends_with('%') ? *written : *written + "%");
    } catch (const InputError&) {
        throw InputError(
            fmt::format("{}: {} is not a percentage; write one like 20", flag, in_quotes(*written)));
    }
}

Status compare_reports(const CompareCommand& command, const std::vector<Report>& reports,
                       const std::vector<std::string>& damaged) {
    refuse_view_flags(command, command.paths.front());
    const auto measured =
        std::ranges::find_if(reports, [](const Report& report) { return !report.published; });
    const Report& judged = measured != reports.end() ? *measured : reports.front();
    check_details(command.details, *judged.rules, judged.published.has_value(), judged.run.scenario.name);
    Comparison comparison = compare(reports);
    const GateOutcome gate = hold_to({.slowdown = share_of("--fail-above", command.fail_above),
                                      .time = share_of("--fail-slower", command.fail_slower)},
                                     comparison);
    show(comparison, command.format, for_output(command.details, command.paths));
    for (const std::string& path : damaged) say(path + " has damaged lines, which the comparison leaves out");
    if (!passes(gate)) return Status::above_limit;
    return damaged.empty() ? Status::done : Status::failed;
}

Status execute(const CompareCommand& command) {
    if (command.paths.size() < 2) {
        throw InputError(
            "compare takes two or more results, the reference first; or two snapshots, the earlier first");
    }
    std::vector<Report> reports;
    std::vector<Snapshot> snapshots;
    std::vector<std::string> damaged;
    for (const std::string& path : command.paths) {
        Stored stored = read_stored(path);
        if (stored.report) reports.push_back(std::move(*stored.report));
        if (stored.snapshot) snapshots.push_back(std::move(*stored.snapshot));
        if (stored.damaged) damaged.push_back(path);
        if (!reports.empty() && !snapshots.empty()) {
            throw InputError(
                fmt::format("one of {} and {} is a layout's snapshot and the other a run's result; compare "
                            "like with like",
                            command.paths.front(), path));
        }
    }
    if (snapshots.empty()) return compare_reports(command, reports, damaged);
    if (snapshots.size() > 2) throw InputError("compare takes two snapshots: the earlier, then the later");
    refuse_details(command.details, command.paths.front());
    if (command.fail_slower)
        throw InputError("snapshots hold no times, so --fail-slower has nothing to judge; use --fail-above");
    for (Snapshot& snapshot : snapshots) exclude(snapshot.layout, Exclusions(command.exclude));
    // Both are judged by one model, or the difference would be the models'.
    return show_diff(snapshots.front().layout, snapshots.back().layout,
                     layout_options(command, {.model = snapshots.back().options.model,
                                              .seek_was_given = snapshots.back().options.seek_was_given}),
                     command.format, fragment_limit(command.fail_above));
}

}  // namespace

void declare_compare(CLI::App& app, Command& chosen) {
    Subcommand<CompareCommand> compare(
        app, chosen, "compare", "Put results side by side, or show what changed between two snapshots");
    compare
        .option("FILE", &CompareCommand::paths, "",
                "Results, reports or published tables, the reference first; or two snapshots")
        ->required();
    declare_details(compare);
    declare_view(compare, false);
    compare.option(
        "--fail-slower", &CompareCommand::fail_slower, "PERCENT",
        "Exit with status 3 if a variant surely takes that many percent longer than the reference's");
    compare.option("--fail-above", &CompareCommand::fail_above, "LIMIT",
                   "Exit with status 3 if a slowdown is surely that many percent higher, or a changed file "
                   "has more fragments");
}

}  // namespace fsshare::cli
