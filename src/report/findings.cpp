#include "fsshare/report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "curve_findings.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/report/rules.hpp"

namespace fsshare {
namespace {

constexpr double notable_unfairness = 2;
/// Seconds. Below that, threads differ mostly by when they first got a processor.
constexpr double shortest_fair_race = 0.1;
/// Further tables without a difference share one sentence.
constexpr std::size_t most_quiet_tables = 2;

/// One 95% interval in twenty misses, so a few narrow verdicts in a large table prove nothing.
bool may_be_chance(const Cells& cells) {
    const Cells differing = select(cells, std::mem_fn(&CellReport::differs));
    return differing.size() * 10 <= cells.size() &&
           std::ranges::all_of(differing, [](const CellReport* cell) {
               const auto [ratio, interval, samples] = estimate_of(*cell);
               return interval && std::abs(std::log(ratio)) < 3 * std::log(interval->high / ratio);
           });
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

/// The keys that have one value in both arms of all these cells.
Fields shared_by(const Cells& cells) {
    Fields shared;
    for (const Field& field : cells.front()->baseline.workload) {
        const auto has_it = [&field](const ArmReport& arm) {
            const Value* value = arm.workload.find(field.name);
            return value != nullptr && *value == field.value;
        };
        if (std::ranges::all_of(cells, [&](const CellReport* cell) {
                return has_it(cell->baseline) && has_it(cell->variant);
            })) {
            shared.set(field.name, field.value);
        }
    }
    return shared;
}

/// The lowest and the highest end of their intervals. Nothing if one has none.
std::optional<Interval> reach_of(const Cells& cells) {
    Interval reach{.low = HUGE_VAL, .high = 0};
    for (const CellReport* cell : cells) {
        const std::optional<Interval> own = estimate_of(*cell).interval;
        if (!own) return std::nullopt;
        reach = {.low = std::min(reach.low, own->low), .high = std::max(reach.high, own->high)};
    }
    return reach;
}

/// Puts one table's cells into sentences.
class TableFindings {
public:
    TableFindings(const Report& report, const OwnFindings& own, const TableReport& table, Fields settings)
        : report_(report),
          own_(own),
          table_(table),
          settings_(std::move(settings)),
          cells_(select(cells_of(table), [](const CellReport& cell) {
              return cell.estimate && !cell.control && instead_of_a_verdict(cell).empty();
          })) {}

    [[nodiscard]] const Cells& cells() const { return cells_; }
    [[nodiscard]] bool has_difference() const {
        return std::ranges::any_of(cells_, std::mem_fn(&CellReport::differs));
    }

    [[nodiscard]] std::string difference() const {
        const Cells slower = with_verdict(cells_, Verdict::slower);
        const Cells faster = with_verdict(cells_, Verdict::faster);
        const CellReport& first = farthest_from_one(slower.empty() ? faster : slower);
        const Subject subject = subject_of({&first});
        std::string text =
            fmt::format("{} {} as {}{}.", subject.variant, claim_of(first.compared, estimate_of(first).ratio),
                        subject.baseline, subject.circumstances);
        text += caveat_on(first);
        if (!slower.empty() && !faster.empty()) {
            const CellReport& best = farthest_from_one(faster);
            text += fmt::format(" With {} it {}.", to_text(best.parameters),
                                claim_of(best.compared, estimate_of(best).ratio));
        }
        if (may_be_chance(cells_)) text += " Among so many cells, that may be chance.";
        return text + steps_in(table_) + unfairness(cells_);
    }

    [[nodiscard]] std::string advice() const {
        const Cells slower = with_verdict(cells_, Verdict::slower);
        const double ratio =
            estimate_of(farthest_from_one(slower.empty() ? with_verdict(cells_, Verdict::faster) : slower))
                .ratio;
        return own_.advice_for == nullptr || may_be_chance(cells_) || !cells_.front()->compared.is_time() ||
                       !is_worth_acting_on(ratio)
                   ? ""
                   : own_.advice_for(cells_, report_.run.host);
    }

    [[nodiscard]] std::string no_difference() const {
        const std::optional<Interval> reach = reach_of(cells_);
        const Subject subject = subject_of(reach ? cells_ : Cells{&farthest_from_one(cells_)});
        const Compared& compared = cells_.front()->compared;
        std::string claim;
        if (!compared.is_time()) {
            claim = with_verdict(cells_, Verdict::same).size() == cells_.size()
                        ? fmt::format("has as much {} as {}, within {}", compared.name, subject.baseline,
                                      format_percent(report_.run.scenario.threshold))
                        : fmt::format("does not surely differ from {} in its {}", subject.baseline,
                                      compared.name);
        } else if (!reach) {
            claim = fmt::format("took {}× as long as {} in a single round, which proves nothing",
                                format_ratio(estimate_of(farthest_from_one(cells_)).ratio), subject.baseline);
        } else if (with_verdict(cells_, Verdict::same).size() == cells_.size()) {
            claim = fmt::format("takes as long as {}, within {}", subject.baseline,
                                format_percent(report_.run.scenario.threshold));
        } else {
            claim = what_is_known(*reach);
            if (reach->high > 1 && reach->high < 2) claim += " more than " + subject.baseline;
            if (std::ranges::all_of(cells_,
                                    [](const CellReport* cell) { return estimate_of(*cell).ratio < 1; }) &&
                reach->low > 0.5) {
                claim += fmt::format(", and may save up to {:.0f}%", std::ceil((1 - reach->low) * 100));
            }
        }
        return fmt::format("{} {}{}.{}{}", subject.variant, claim, subject.circumstances,
                           cells_.size() == 1 ? caveat_on(*cells_.front()) : "", unfairness(cells_));
    }

private:
    struct Subject {
        std::string variant;
        std::string baseline;
        /// The keys that set these cells apart and that the words leave out, in brackets.
        std::string circumstances;
    };

    [[nodiscard]] std::string caveat_on(const CellReport& cell) const {
        return own_.caveat_on != nullptr ? own_.caveat_on(cell) : "";
    }

    [[nodiscard]] Subject subject_of(const Cells& cells) const {
        const Fields shared = shared_by(cells);
        const std::vector<std::string> names =
            differing_keys(table_.keys, cells.front()->baseline.workload, cells.front()->variant.workload);
        const auto has_same_arms = [&](const CellReport* cell) {
            return differing_keys(table_.keys, cell->baseline.workload, cell->variant.workload) == names &&
                   keys_of(cell->baseline, names) == keys_of(cells.front()->baseline, names) &&
                   keys_of(cell->variant, names) == keys_of(cells.front()->variant, names);
        };
        if (names.empty() || !std::ranges::all_of(cells, has_same_arms))
            return {table_.heading() + ": the variant", "the baseline", ""};

        const CellReport& cell = *cells.front();
        const std::optional<Wording> own =
            own_.wording_of != nullptr ? own_.wording_of(table_, cell, shared) : std::nullopt;
        const Wording wording =
            own.value_or(Wording{.variant = table_.heading() + ": " + keys_of(cell.variant, names),
                                 .baseline = keys_of(cell.baseline, names)});
        Fields unsaid;
        for (const Field& field : shared) {
            // The heading stands for a table's own settings.
            const bool sets_apart =
                cell.parameters.find(field.name) != nullptr || (own && settings_.find(field.name) != nullptr);
            if (sets_apart && std::ranges::count(wording.said, field.name) == 0)
                unsaid.set(field.name, field.value);
        }
        return {wording.variant, wording.baseline, unsaid.empty() ? "" : " (" + to_text(unsaid) + ")"};
    }

    static std::string keys_of(const ArmReport& arm, const std::vector<std::string>& names) {
        std::vector<std::string> parts;
        parts.reserve(names.size());
        for (const std::string& name : names) parts.push_back(name + " = " + text_at(arm.workload, name));
        return listed(parts, "with");
    }

    const Report& report_;
    const OwnFindings& own_;
    const TableReport& table_;
    Fields settings_;
    Cells cells_;
};

void add_quiet_tables(std::vector<std::string>& findings, const std::vector<TableFindings>& quiet) {
    const std::size_t named = quiet.size() <= most_quiet_tables ? quiet.size() : 1;
    Cells rest;
    for (std::size_t index = 0; index < quiet.size(); ++index) {
        if (index < named) {
            findings.push_back(quiet[index].no_difference());
        } else {
            rest.insert(rest.end(), quiet[index].cells().begin(), quiet[index].cells().end());
        }
    }
    if (rest.empty()) return;
    const std::optional<Interval> reach = reach_of(rest);
    findings.push_back(fmt::format("The other {} comparisons show no sure difference{}.",
                                   quiet.size() - named,
                                   reach && reach->high < 2 ? "; each " + what_is_known(*reach) : ""));
}

void add_missing_figures(std::vector<std::string>& findings, const Report& report, const OwnFindings& own) {
    std::map<std::string, std::size_t> by_reason;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            if (cell.reason && (own.is_explained == nullptr || !own.is_explained(cell)))
                ++by_reason[*cell.reason];
        }
    }
    for (const auto& [reason, count] : by_reason)
        findings.push_back(fmt::format("There is no figure for {}: {}.", counted(count, "cell"), reason));
}

}  // namespace

std::vector<std::string> findings_about_tables(const Report& report, const OwnFindings& own) {
    const Scenario& scenario = report.run.scenario;
    const Keys keys = report.rules->declared().keys;
    const Fields common = settings_of(keys, scenario);
    std::vector<std::string> findings = own.first;
    std::vector<std::string> idle;
    std::vector<TableFindings> quiet;
    std::set<std::string> advised{""};
    for (std::size_t index = 0; index < report.tables.size(); ++index) {
        const TableReport& table = report.tables[index];
        if (own.tell_all_about != nullptr && own.tell_all_about(table)) continue;
        const TableFindings told(report, own, table,
                                 settings_of(keys, scenario, scenario.tables[index], common));
        if (told.has_difference()) {
            const std::string advice = told.advice();
            findings.push_back(told.difference() + (advised.insert(advice).second ? " " + advice : ""));
        } else if (!told.cells().empty()) {
            quiet.push_back(told);
        } else if (is_control(table) &&
                   table.cells.front().baseline.workload != table.cells.front().variant.workload) {
            idle.push_back(table.heading() +
                           ": the arms' keys differ, but their calls do not, so this shows only noise.");
        }
    }
    std::ranges::copy(own.later, std::back_inserter(findings));
    add_quiet_tables(findings, quiet);
    std::ranges::move(idle, std::back_inserter(findings));
    add_missing_figures(findings, report, own);
    return findings;
}

}  // namespace fsshare
