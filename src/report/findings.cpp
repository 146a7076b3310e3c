#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <functional>
#include "curve_findings.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/rules.hpp"

namespace fsshare {
namespace {

/// Request counts are steady where times are noisy, so a change this large is worth a mention.
constexpr double notable_request_factor = 1.5;
constexpr double notable_unfairness = 2;
/// Seconds. Below that, threads differ mostly by when they first got a processor.
constexpr double shortest_fair_race = 0.1;

/// `2.52× as long (2.47–2.57) with files = 4`.
std::string figure(const CellReport& cell) {
    const RatioEstimate estimate = estimate_of(cell);
    std::string text = format_ratio(estimate.ratio) + "× as long";
    if (estimate.interval) {
        text += fmt::format(" ({}–{})", format_bound(estimate.interval->low),
                            format_bound(estimate.interval->high));
    }
    return text + with_parameters(cell.parameters);
}

std::string share_of(const Cells& part, const Cells& all) {
    if (all.size() == 1) return "";
    if (part.size() == all.size()) return all.size() == 2 ? " in both cells" : " in every cell";
    return fmt::format(" in {} of {} cells", part.size(), all.size());
}

std::string request_change(const CellReport& cell) {
    const double before = cell.baseline.requests.value_or(0);
    const double after = cell.variant.requests.value_or(0);
    if (before <= 0 || after < before * notable_request_factor) return "";
    return fmt::format(", and {}× as many device requests", format_ratio(after / before));
}

/// One 95% interval in twenty misses, so a few narrow verdicts in a large table prove nothing.
bool may_be_chance(const Cells& cells) {
    const Cells differing = select(cells, std::mem_fn(&CellReport::differs));
    return differing.size() * 10 <= cells.size() &&
           std::ranges::all_of(differing, [](const CellReport* cell) {
               const auto [ratio, interval, samples] = estimate_of(*cell);
               return interval && std::abs(std::log(ratio)) < 3 * std::log(interval->high / ratio);
           });
}

std::string advice_for(const Cells& cells, const ReportRules& rules) {
    const Cells slower = with_verdict(cells, Verdict::slower);
    const Cells faster = with_verdict(cells, Verdict::faster);
    if (slower.empty() && faster.empty()) return "";
    if (may_be_chance(cells)) return " Among so many cells, that may be chance.";
    return rules.advice_for(cells);
}

std::string describe_comparison(const Cells& cells, double threshold, const ReportRules& rules) {
    const Cells slower = with_verdict(cells, Verdict::slower);
    const Cells faster = with_verdict(cells, Verdict::faster);
    const Cells same = with_verdict(cells, Verdict::same);
    const Cells open = with_verdict(cells, Verdict::inconclusive);
    std::vector<std::string> parts;
    if (!slower.empty()) {
        const CellReport& worst = farthest_from_one(slower);
        parts.push_back(fmt::format("slower{}, {}{}{}", share_of(slower, cells),
                                    slower.size() > 1 ? "at worst " : "", figure(worst),
                                    request_change(worst)));
    }
    if (!faster.empty()) {
        parts.push_back(fmt::format("faster{}, {}{}", share_of(faster, cells),
                                    faster.size() > 1 ? "at best " : "", figure(farthest_from_one(faster))));
    }
    if (!same.empty()) {
        parts.push_back(
            fmt::format("the same within {}{}", format_percent(threshold), share_of(same, cells)));
    }
    if (!open.empty()) parts.push_back("inconclusive" + share_of(open, cells));
    return join(parts, "; ") + "." + advice_for(cells, rules);
}

std::string describe_control(const Cells& cells) {
    const Cells bounded =
        select(cells, [](const CellReport& cell) { return estimate_of(cell).interval.has_value(); });
    if (bounded.empty()) return "one round cannot show the noise.";
    const Cells differing = select(bounded, std::mem_fn(&CellReport::differs));
    if (!differing.empty()) {
        return fmt::format("equal work took {}. Distrust differences of that size in the other tables.",
                           figure(farthest_from_one(differing)));
    }
    double reach = 1;
    for (const CellReport* cell : bounded) {
        const Interval interval = estimate_of(*cell).interval.value_or(Interval{.low = 1, .high = 1});
        reach = std::max({reach, interval.high, 1 / interval.low});
    }
    if (reach >= 2) return "the noise is too large to say anything of small differences.";
    return fmt::format("in this run, noise alone could make equal work differ by up to {:.0f}%.",
                       std::ceil((reach - 1) * 100));
}

/// Says so if threads with equal work ended far apart.
std::string unfairness(const Cells& cells) {
    const auto spread = [](const ArmReport& arm) {
        const std::optional<Interval> ends = stream_ends(arm);
        return ends && ends->low > 0 && ends->high > shortest_fair_race ? ends->high / ends->low : 1;
    };
    double widest = 1;
    for (const CellReport* cell : cells) {
        widest = std::max({widest, spread(cell->baseline), spread(cell->variant)});
    }
    if (widest < notable_unfairness) return "";
    return fmt::format(" Threads were served unevenly: the last took up to {}× as long as the first.",
                       format_ratio(widest));
}

/// Names what would do for half of the cells, as one that lies near the threshold may need any number.
std::string how_to_settle(Cells cells, const Scenario& scenario) {
    const std::string which = cells.size() == 1
                                  ? "the inconclusive cell"
                                  : fmt::format("half of the {} inconclusive cells", cells.size());
    const auto lack = [](const CellReport* cell) { return cell->samples_to_settle.value_or(SIZE_MAX); };
    std::ranges::sort(cells, {}, lack);
    const CellReport& cell = *cells[(cells.size() - 1) / 2];
    const RatioEstimate estimate = estimate_of(cell);
    if (!estimate.interval) return "One round gives no interval, and so no verdict: --set rounds=10";
    if (!cell.samples_to_settle) {
        return fmt::format("No number of rounds is likely to settle {}: the ratio lies at the threshold.",
                           which);
    }
    const std::size_t more = *cell.samples_to_settle;
    if (cell.rounds.size() > 1) {
        return fmt::format("About {} would settle {}; --append adds one.", counted(more, "more execution"),
                           which);
    }
    return fmt::format("About {} would settle {}: --set rounds={}{}", counted(more, "more round"), which,
                       std::min<std::size_t>(estimate.samples + more, max_rounds),
                       scenario.time_limit ? ", with a time_limit to match" : "");
}

std::string caveat(const Cells& cells) {
    std::vector<std::string> flags;
    for (const CellReport* cell : cells) {
        for (const std::string& flag : cell->flags) {
            if (std::ranges::count(flags, flag) == 0) flags.push_back(flag);
        }
    }
    return flags.empty()
               ? ""
               : fmt::format(" Mind the warning{} {}.", flags.size() > 1 ? "s" : "", listed(flags, "and"));
}

}  // namespace

std::vector<std::string> findings_of(const Report& report) {
    const Scenario& scenario = report.run.scenario;
    std::vector<std::string> findings;
    Cells unsettled;
    for (const TableReport& table : report.tables) {
        const Cells cells =
            select(cells_of(table), [](const CellReport& cell) { return cell.estimate.has_value(); });
        if (cells.empty()) continue;
        const Cells compared = select(cells, [](const CellReport& cell) { return !cell.control; });
        std::string text = compared.empty()
                               ? describe_control(cells)
                               : describe_comparison(compared, scenario.threshold, *report.rules);
        if (compared.empty() && cells.front()->baseline.workload != cells.front()->variant.workload) {
            text.insert(0, "the arms' keys differ, but their calls do not; ");
        } else if (!compared.empty() && compared.size() < cells.size()) {
            text += fmt::format(" That leaves out {} whose arms issue the same calls.",
                                counted(cells.size() - compared.size(), "cell"));
        }
        findings.push_back(fmt::format("{}: {}{}{}{}", table.heading(), text, steps_in(table),
                                       unfairness(cells), caveat(cells)));
        std::ranges::copy(with_verdict(compared, Verdict::inconclusive), std::back_inserter(unsettled));
    }
    for (std::string& finding : report.rules->findings_of(report)) findings.push_back(std::move(finding));
    if (!unsettled.empty() && report.complete) findings.push_back(how_to_settle(unsettled, scenario));
    return findings;
}

}  // namespace fsshare
