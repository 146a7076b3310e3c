#include "file_system_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/ranking.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare::files {
namespace {

constexpr const char* file_system_key = "file_system";

/// The swept file systems, and for each its cells for the questions that all of them have answered.
struct Contest {
    std::vector<std::string> names;
    std::vector<Cells> entrants;
    /// Of the tables that those questions are in.
    std::vector<std::string> headings;
    /// What their images' flushes add could change the order.
    bool is_blurred = false;
};

using Qualifies = std::function<bool(const TableReport&, const CellReport&)>;

Contest contest_in(const Report& report, const Qualifies& qualifies) {
    Contest contest;
    std::map<std::pair<const TableReport*, std::string>, std::map<std::string, const CellReport*>> questions;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            const auto name = cell.parameters.known<std::string>(file_system_key);
            if (!name || !cell.estimate || cell.control || !qualifies(table, cell)) continue;
            if (std::ranges::count(contest.names, *name) == 0) contest.names.push_back(*name);
            Fields others = cell.parameters;
            others.set(file_system_key, {});
            questions[{&table, to_text(others)}][*name] = &cell;
        }
    }
    contest.entrants.resize(contest.names.size());
    for (const auto& [question, cells] : questions) {
        if (cells.size() < contest.names.size()) continue;
        for (std::size_t index = 0; index < cells.size(); ++index)
            contest.entrants[index].push_back(cells.at(contest.names[index]));
        if (std::ranges::count(contest.headings, question.first->heading()) == 0)
            contest.headings.push_back(question.first->heading());
    }
    return contest.names.size() > 1 && !contest.entrants.front().empty() ? contest : Contest{};
}

/// Cells whose variant adds some of these keys to a baseline without them, and differs in no other.
Qualifies adding_only(std::vector<std::string> keys) {
    return [keys = std::move(keys)](const TableReport& table, const CellReport& cell) {
        const Workload& baseline = cell.baseline.workload;
        return std::ranges::all_of(differing_keys(table.keys, baseline, cell.variant.workload),
                                   [&](const std::string& key) {
                                       return std::ranges::count(keys, key) > 0 &&
                                              baseline.at(key) == default_value(*find_key(table.keys, key));
                                   });
    };
}

struct Placing {
    std::string name;
    bool leads;
    std::string figure;
};

std::vector<std::string> leaders_among(const std::vector<Placing>& placings) {
    std::vector<std::string> leaders;
    for (const Placing& placing : placings) {
        if (placing.leads) leaders.push_back(placing.name);
    }
    return leaders;
}

std::string work_in(const Contest& contest) {
    std::vector<std::string> headings = contest.headings;
    for (std::string& heading : headings) heading = fmt::format("\"{}\"", heading);
    return listed(headings, "and");
}

/// `placings` has the best first. `claim` is the start of the clause that lists the figures.
std::string verdict_on(const char* subject, const Contest& contest, const std::vector<Placing>& placings,
                       const std::string& claim) {
    const std::vector<std::string> leaders = leaders_among(placings);
    std::vector<std::string> figures;
    for (const Placing& placing : placings) figures.push_back(placing.figure + " on " + placing.name);
    std::string outcome = "there is no winner";
    if (leaders.size() == 1) outcome = leaders.front() + " wins";
    if (leaders.size() > 1) outcome += fmt::format(", as {} cannot be told apart", listed(leaders, "and"));
    if (contest.is_blurred)
        outcome = "there is no winner, as the flushes of the images could change the order";
    return fmt::format("For {} in the work {}, {}. On average, {} {}.", subject, work_in(contest), outcome,
                       claim, listed(figures, "and"));
}

/// What the company moves beside each entrant.
std::vector<double> company_rates(const Contest& contest) {
    std::vector<double> rates;
    for (const Cells& cells : contest.entrants) {
        double sum = 0;
        for (const CellReport* cell : cells)
            sum += cell->variant.figures.number("background.bytes_per_second").value_or(0);
        rates.push_back(sum / static_cast<double>(cells.size()));
    }
    return rates;
}

/// Takes those out of the race that are quick at their company's expense, and says so.
std::string disqualify(const Contest& contest, std::vector<Rank>& ranking) {
    constexpr double notably_less = 0.8;
    const std::vector<double> rates = company_rates(contest);
    const auto most = std::ranges::max_element(rates);
    std::string reason;
    for (Rank& rank : ranking) {
        if (rates[rank.entrant] >= *most * notably_less) continue;
        if (rank.rank == 1 || rank.speed_rank == 1U) {
            reason =
                fmt::format(" {} starves its company, which moves {} there, against {} on {}.",
                            contest.names[rank.entrant], format_rate(rates[rank.entrant]), format_rate(*most),
                            contest.names[static_cast<std::size_t>(most - rates.begin())]);
        }
        rank.speed_rank = rank.rank = SIZE_MAX;
    }
    return reason;
}

/// The most by which flushes may have moved an entrant's mean time, as a factor.
double blur_of(const Cells& cells) {
    double sum = 0;
    for (const CellReport* cell : cells) {
        sum -= std::log1p(-std::max(cell->baseline.figures.number("volume.flush_excess").value_or(0),
                                    cell->variant.figures.number("volume.flush_excess").value_or(0)));
    }
    return std::exp(sum / static_cast<double>(cells.size()));
}

/// `ranking` has the best first, by what `cost_of` gives.
bool is_blurred(const Contest& contest, const std::vector<Rank>& ranking, double (*cost_of)(const Rank&)) {
    return std::any_of(ranking.begin() + 1, ranking.end(), [&](const Rank& rank) {
        return cost_of(rank) / blur_of(contest.entrants[rank.entrant]) < cost_of(ranking.front()) &&
               blur_of(contest.entrants[rank.entrant]) > 1;
    });
}

void add_speed(std::vector<std::string>& findings, const Report& report) {
    Contest contest = contest_in(report, [](const TableReport& /*table*/, const CellReport& cell) {
        return rate_of(cell.variant).has_value();
    });
    if (contest.names.empty()) return;
    std::vector<Rank> ranking = ranking_of(contest.entrants, report.run.scenario.threshold);
    std::ranges::sort(ranking, std::greater(), &Rank::bytes_per_second);
    contest.is_blurred =
        is_blurred(contest, ranking, [](const Rank& rank) { return 1 / rank.bytes_per_second.value_or(1); });
    const std::string starving = disqualify(contest, ranking);
    const std::size_t best = std::ranges::min(ranking, {}, &Rank::speed_rank).speed_rank.value_or(1);
    std::vector<Placing> placings;
    placings.reserve(ranking.size());
    for (const Rank& rank : ranking) {
        placings.push_back({.name = contest.names[rank.entrant],
                            .leads = rank.speed_rank.value_or(1) == best,
                            .figure = format_rate(rank.bytes_per_second.value_or(0))});
    }
    findings.push_back(verdict_on("speed", contest, placings, "that work runs at") + starving);
}

void add_slowdown(std::vector<std::string>& findings, const Report& report, const char* subject,
                  std::vector<std::string> keys) {
    Contest contest = contest_in(report, adding_only(std::move(keys)));
    if (contest.names.empty()) return;
    std::vector<Rank> ranking = ranking_of(contest.entrants, report.run.scenario.threshold);
    contest.is_blurred = is_blurred(contest, ranking, [](const Rank& rank) { return rank.slowdown.ratio; });
    const std::string starving = disqualify(contest, ranking);
    const std::size_t best = std::ranges::min(ranking, {}, &Rank::rank).rank;
    std::vector<Placing> placings;
    for (const Rank& rank : ranking) {
        placings.push_back(
            {.name = contest.names[rank.entrant],
             .leads = rank.rank == best,
             .figure = format_ratio(rank.slowdown.ratio) + (placings.empty() ? "× as long" : "×")});
    }
    findings.push_back(verdict_on(subject, contest, placings, fmt::format("{} makes it take", subject)) +
                       starving);
}

}  // namespace

std::vector<std::string> winners_of(const Report& report) {
    std::vector<std::string> findings;
    add_speed(findings, report);
    add_slowdown(findings, report, "sharing",
                 {"read", "write", "background_writers", "background_readers", "background_rate"});
    add_slowdown(findings, report, "ageing", {"age", "fill"});
    if (!findings.empty()) {
        findings.back() +=
            " Other work can rank them otherwise; `fsshare run --command` tries your own program.";
    }
    return findings;
}

}  // namespace fsshare::files
