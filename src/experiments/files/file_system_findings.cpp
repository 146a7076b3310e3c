#include "file_system_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/report/ranking.hpp"

namespace fsshare::files {
namespace {

constexpr const char* file_system_key = "file_system";

/// The swept file systems, and for each its cells for the questions that all of them have answered.
struct Contest {
    std::vector<std::string> names;
    std::vector<Cells> entrants;
};

using Qualifies = std::function<bool(const TableReport&, const CellReport&)>;

Contest contest_in(const Report& report, const Qualifies& qualifies) {
    Contest contest;
    std::map<std::pair<std::string, std::string>, std::map<std::string, const CellReport*>> questions;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            const auto name = cell.parameters.known<std::string>(file_system_key);
            if (!name || !cell.estimate || cell.control || !qualifies(table, cell)) continue;
            if (std::ranges::count(contest.names, *name) == 0) contest.names.push_back(*name);
            Fields others = cell.parameters;
            others.set(file_system_key, {});
            questions[{table.name, to_text(others)}][*name] = &cell;
        }
    }
    contest.entrants.resize(contest.names.size());
    for (const auto& [question, cells] : questions) {
        for (std::size_t index = 0; cells.size() == contest.names.size() && index < cells.size(); ++index)
            contest.entrants[index].push_back(cells.at(contest.names[index]));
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

/// `placings` has the best first. `claim` is the start of the clause that lists the figures.
std::string verdict_on(const char* subject, const std::vector<Placing>& placings, const std::string& claim) {
    std::vector<std::string> leaders;
    std::vector<std::string> figures;
    for (const Placing& placing : placings) {
        if (placing.leads) leaders.push_back(placing.name);
        figures.push_back(placing.figure + " on " + placing.name);
    }
    const std::string outcome =
        leaders.size() == 1
            ? leaders.front() + " wins"
            : fmt::format("there is no winner, as {} cannot be told apart", listed(leaders, "and"));
    return fmt::format("For {}, {}. On average, {} {}.", subject, outcome, claim, listed(figures, "and"));
}

/// A file system can be fast for the measured work by starving the company.
std::string price_of_lead(const Contest& contest, std::size_t leader) {
    constexpr double notably_less = 0.8;
    std::vector<double> rates;
    for (const Cells& cells : contest.entrants) {
        double sum = 0;
        for (const CellReport* cell : cells)
            sum += cell->variant.figures.number("background.bytes_per_second").value_or(0);
        rates.push_back(sum / static_cast<double>(cells.size()));
    }
    const auto most = std::ranges::max_element(rates);
    if (rates[leader] >= *most * notably_less) return "";
    return fmt::format(" But the company pays for that: it moves {} on {}, against {} on {}.",
                       format_rate(rates[leader]), contest.names[leader], format_rate(*most),
                       contest.names[static_cast<std::size_t>(most - rates.begin())]);
}

void add_speed(std::vector<std::string>& findings, const Report& report) {
    const Contest contest = contest_in(report, [](const TableReport& /*table*/, const CellReport& cell) {
        return cell.variant.rate().has_value();
    });
    if (contest.names.empty()) return;
    std::vector<Rank> ranking = ranking_of(contest.entrants, report.run.scenario.threshold);
    std::ranges::sort(ranking, std::greater(), &Rank::bytes_per_second);
    std::vector<Placing> placings;
    placings.reserve(ranking.size());
    for (const Rank& rank : ranking) {
        placings.push_back({.name = contest.names[rank.entrant],
                            .leads = rank.speed_rank.value_or(1) == 1,
                            .figure = format_rate(rank.bytes_per_second.value_or(0))});
    }
    findings.push_back(verdict_on("speed", placings, "the work below runs at") +
                       price_of_lead(contest, ranking.front().entrant));
}

void add_slowdown(std::vector<std::string>& findings, const Report& report, const char* subject,
                  std::vector<std::string> keys) {
    const Contest contest = contest_in(report, adding_only(std::move(keys)));
    if (contest.names.empty()) return;
    std::vector<Placing> placings;
    for (const Rank& rank : ranking_of(contest.entrants, report.run.scenario.threshold)) {
        placings.push_back(
            {.name = contest.names[rank.entrant],
             .leads = rank.rank == 1,
             .figure = format_ratio(rank.slowdown.ratio) + (placings.empty() ? "× as long" : "×")});
    }
    findings.push_back(verdict_on(subject, placings, fmt::format("{} makes the work take", subject)));
}

}  // namespace

std::vector<std::string> winners_of(const Report& report) {
    std::vector<std::string> findings;
    add_speed(findings, report);
    add_slowdown(findings, report, "sharing",
                 {"read", "write", "background_writers", "background_readers", "background_rate"});
    add_slowdown(findings, report, "ageing", {"age", "fill"});
    return findings;
}

}  // namespace fsshare::files
