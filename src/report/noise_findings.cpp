#include "noise_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_selection.hpp"

namespace fsshare {
namespace {

std::string describe_controls(const Cells& controls) {
    const Cells differing = select(controls, std::mem_fn(&CellReport::differs));
    if (!differing.empty()) {
        return fmt::format(
            "Noise: the same work against itself took {}× as long, so distrust differences of that size.",
            format_ratio(estimate_of(farthest_from_one(differing)).ratio));
    }
    double reach = 1;
    for (const CellReport* cell : controls) {
        const Interval interval = estimate_of(*cell).interval.value_or(Interval{.low = 1, .high = 1});
        reach = std::max({reach, interval.high, 1 / interval.low});
    }
    if (reach >= 2)
        return "Noise: the same work against itself varied too much to say anything of small differences.";
    return fmt::format("Noise: the same work against itself differed by at most {:.0f}%.",
                       std::ceil((reach - 1) * 100));
}

/// Names what would do for half of the cells, as one that lies near the threshold may need any number.
std::string how_to_settle(Cells cells, const Scenario& scenario) {
    const std::size_t half = (cells.size() + 1) / 2;
    const std::string which = cells.size() == 1
                                  ? "the unclear cell"
                                  : fmt::format("{} of the {} unclear cells", half, cells.size());
    const auto lack = [](const CellReport* cell) { return cell->samples_to_settle.value_or(SIZE_MAX); };
    std::ranges::sort(cells, {}, lack);
    const CellReport& cell = *cells[half - 1];
    const RatioEstimate estimate = estimate_of(cell);
    if (!estimate.interval) {
        return std::ranges::count(cell.flags, "time_limit"_code) > 0
                   ? fmt::format("The limits left a single round, which gives no verdict; raise {}.",
                                 limits_of(scenario))
                   : "One round gives no interval, and so no verdict; use `--set rounds=10`.";
    }
    constexpr std::size_t most_worth_running = 20;
    const bool by_executions = cell.rounds.size() > 1;
    const std::size_t usual = by_executions ? 1 : 10;
    if (!cell.samples_to_settle ||
        *cell.samples_to_settle > std::max(estimate.samples, usual) * most_worth_running) {
        const bool noisy = estimate.interval->high / estimate.ratio > 1 + 2 * scenario.threshold;
        return fmt::format("More {} would hardly settle {}: {}.", by_executions ? "executions" : "rounds",
                           cells.size() == 1 ? which : "the unclear cells",
                           noisy ? "the noise is too large" : "the figures lie too near the threshold");
    }
    const std::size_t more = *cell.samples_to_settle;
    if (by_executions) {
        return fmt::format("About {} would settle {}; `--append` adds one.", counted(more, "more execution"),
                           which);
    }
    return fmt::format(
        "About {} would settle {}: `--set rounds={}`{}.", counted(more, "more round"), which,
        std::min<std::size_t>(cell.baseline.values.size() - count_repeats(cell) + more, max_rounds),
        std::ranges::count(cell.flags, "time_limit"_code) + std::ranges::count(cell.flags, "imprecise"_code) >
                0
            ? std::string(", and raise ") + limits_of(scenario)
            : "");
}

}  // namespace

std::vector<std::string> noise_findings(const Report& report) {
    if (report.published || report.run.scenario.course != Course::rounds) return {};
    Cells controls;
    Cells unclear;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            if (!cell.estimate || !instead_of_a_verdict(cell).empty()) continue;
            if (cell.control && cell.estimate->interval) controls.push_back(&cell);
            if (!cell.control && cell.verdict == Verdict::inconclusive) unclear.push_back(&cell);
        }
    }
    std::vector<std::string> findings;
    if (!controls.empty()) findings.push_back(describe_controls(controls));
    if (!unclear.empty() && report.complete) findings.push_back(how_to_settle(unclear, report.run.scenario));
    return findings;
}

}  // namespace fsshare
