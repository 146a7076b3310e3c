#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/compare/gate.hpp"
#include "fsshare/compare/output.hpp"
#include "fsshare/inputs/stored.hpp"
#include "layout_output.hpp"
#include "output.hpp"
#include "subcommand.hpp"

namespace fsshare::cli {
namespace {

struct CompareCommand : ViewFlags {
    std::vector<std::string> paths;
    std::optional<std::string> fail_above;
};

double slowdown_limit(const std::string& written) {
    try {
        return parse_percent(trimmed(written).ends_with('%') ? written : written + "%");
    } catch (const InputError&) {
        throw InputError(
            fmt::format("--fail-above: {} is not a percentage; write one like 20", in_quotes(written)));
    }
}

Status compare_reports(const CompareCommand& command, const std::vector<Report>& reports,
                       const std::vector<std::string>& damaged) {
    refuse_view_flags(command, command.paths.front());
    const Comparison comparison = compare(reports);
    const GateOutcome gate = command.fail_above
                                 ? hold_slowdowns_to(slowdown_limit(*command.fail_above), comparison)
                                 : GateOutcome{};
    show(comparison, command.format);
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
    // Both are judged by one model, or the difference would be the models'.
    return show_diff(snapshots.front().layout, snapshots.back().layout,
                     layout_options(command, {.model = snapshots.back().options.model}), command.format,
                     fragment_limit(command.fail_above));
}

}  // namespace

void declare_compare(CLI::App& app, Command& chosen) {
    Subcommand<CompareCommand> compare(
        app, chosen, "compare", "Put results side by side, or show what changed between two snapshots");
    compare
        .option("FILE", &CompareCommand::paths, "",
                "Results, reports or published tables, the reference first; or two snapshots")
        ->required();
    declare_view(compare, false);
    compare.option("--fail-above", &CompareCommand::fail_above, "LIMIT",
                   "Exit with status 3 if a slowdown is surely that many percent higher, or a changed file "
                   "has more fragments");
}

}  // namespace fsshare::cli
