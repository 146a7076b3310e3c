#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/views/comparison_view.hpp"
#include "layout_output.hpp"
#include "output.hpp"
#include "stored.hpp"

namespace fsshare::cli {
namespace {

double slowdown_limit(const std::string& written) {
    try {
        return parse_percent(trimmed(written).ends_with('%') ? written : written + "%");
    } catch (const InputError&) {
        throw InputError(
            fmt::format("--fail-above: {} is not a percentage; write one like 20", in_quotes(written)));
    }
}

/// Holds slowdowns to `--fail-above`.
class SlowdownCheck {
public:
    /// Throws InputError if no cell can be judged, as a gate that can never close would be a false comfort.
    SlowdownCheck(const Comparison& comparison, double limit) : limit_(limit) {
        for (const ComparedTable& table : comparison.tables) {
            for (const ComparedCell& cell : table.cells) {
                for (std::size_t file = 1; file < cell.results.size(); ++file) {
                    add(table, cell, cell.results[file], comparison.names[file]);
                }
            }
        }
        if (judged_ == 0) {
            throw InputError(
                "--fail-above can judge no cell: it needs cells that the reference and another file both "
                "have, with intervals, which published tables and single rounds lack");
        }
    }

    [[nodiscard]] bool passes() const {
        if (unjudged_ > 0) {
            say(fmt::format(
                "warning: --fail-above cannot judge {} that one side lacks or has without an interval",
                counted(unjudged_, "cell")));
        }
        if (above_ > 0) {
            say(fmt::format("{} surely more than {} above the reference; the worst is {}",
                            counted(above_, "slowdown"), format_percent(limit_), worst_));
        }
        return above_ == 0;
    }

private:
    void add(const ComparedTable& table, const ComparedCell& cell, const ComparedResult& result,
             const std::string& name) {
        if (!result.over_reference || !result.over_reference->interval) {
            if (result.cell != nullptr || cell.results.front().cell != nullptr) ++unjudged_;
            return;
        }
        ++judged_;
        const double low = result.over_reference->interval->low;
        if (low <= 1 + limit_) return;
        ++above_;
        if (low <= highest_) return;
        highest_ = low;
        worst_ = fmt::format("{} on {}{}, by at least {}", table.name, name, with_parameters(cell.parameters),
                             format_percent(low - 1));
    }

    double limit_;
    std::size_t judged_ = 0;
    std::size_t unjudged_ = 0;
    std::size_t above_ = 0;
    double highest_ = 0;
    std::string worst_;
};

Status compare_reports(const CompareCommand& command, const std::vector<Report>& reports,
                       const std::vector<std::string>& damaged) {
    refuse_view_flags(command, command.paths.front());
    const Comparison comparison = compare(reports);
    std::optional<SlowdownCheck> check;
    if (command.fail_above) check.emplace(comparison, slowdown_limit(*command.fail_above));
    show(comparison, command.format);
    for (const std::string& path : damaged) say(path + " has damaged lines, which the comparison leaves out");
    if (check && !check->passes()) return Status::above_limit;
    return damaged.empty() ? Status::done : Status::failed;
}

}  // namespace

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

}  // namespace fsshare::cli
