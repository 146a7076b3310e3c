#include "client_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/ranking.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/stats/summary.hpp"

namespace fsshare::files {
namespace {

// docs/many-clients.md states these.
constexpr double growth_that_counts = 1.1;
constexpr double straggling = 1.5;
constexpr double lag_in_every_round = 1.25;
constexpr double shortest_race = 0.01;

double rate_in(const CellReport* cell) {
    return rate_of(cell->variant).value_or(0);
}

/// Of the speed of `more` ÷ that of `fewer`.
std::optional<Interval> gain_between(const CellReport& fewer, const CellReport& more) {
    const auto before = time_of_variant(fewer);
    const auto after = time_of_variant(more);
    return before && after ? quotient_of(*before, *after).interval : std::nullopt;
}

/// `cells` rise in their number of clients.
std::string scaling_in(const Cells& cells, const std::string& subject) {
    const CellReport& best = *std::ranges::max(cells, {}, rate_in);
    const CellReport& knee = **std::ranges::find_if(
        cells, [&](const CellReport* cell) { return rate_in(cell) * growth_that_counts >= rate_in(&best); });
    const auto figure = [](const CellReport& cell) {
        return fmt::format("{} with {}", format_rate(rate_in(&cell)),
                           counted(cell.variant.clients.size(), "client"));
    };
    constexpr const char* unsure = " The noise is too large to be sure of that.";
    if (&knee == cells.back()) {
        const CellReport& before = *cells[cells.size() - 2];
        const std::optional<Interval> gain = gain_between(before, knee);
        return fmt::format("{} still grows at {} clients: {}, against {}.{}", subject,
                           knee.variant.clients.size(), format_rate(rate_in(&knee)), figure(before),
                           gain && gain->low > 1 ? "" : unsure);
    }
    const std::optional<Interval> gain = gain_between(knee, *cells.back());
    return fmt::format("{} stops growing at {}: it is {}, and {}.{}", subject,
                       counted(knee.variant.clients.size(), "client"), format_rate(rate_in(&knee)),
                       figure(*cells.back()),
                       gain && gain->high < growth_that_counts * growth_that_counts ? "" : unsure);
}

struct Straggler {
    const ArmReport* arm = nullptr;
    const TableReport* table = nullptr;
    std::size_t rank = 0;
    /// Its time ÷ the median of the others'.
    double lag = 1;
};

Straggler straggler_in(const ArmReport& arm, const TableReport& table) {
    std::vector<double> others;
    std::ranges::transform(arm.clients, std::back_inserter(others), &ClientTime::seconds);
    const auto slowest = std::ranges::max_element(others);
    if (others.size() < 2 || *slowest < shortest_race) return {};
    const auto rank = static_cast<std::size_t>(slowest - others.begin());
    others.erase(slowest);
    if (arm.clients[rank].least_seconds < median(others) * lag_in_every_round) return {};
    return {.arm = &arm,
            .table = &table,
            .rank = rank,
            .lag = arm.clients[rank].seconds / std::max(median(others), 1e-6)};
}

}  // namespace

std::vector<std::string> scaling_findings(const Report& report) {
    std::vector<std::string> findings;
    for (const TableReport& table : report.tables) {
        std::map<std::string, Cells> curves;
        for (const CellReport& cell : table.cells) {
            if (!cell.parameters.number("clients") || rate_in(&cell) <= 0 ||
                text_at(cell.variant.workload, "start") != "together")
                continue;
            Fields others;
            for (const Field& field : cell.parameters) {
                if (field.name != "clients") others.set(field.name, field.value);
            }
            curves[with_parameters(others)].push_back(&cell);
        }
        for (auto& [others, cells] : curves) {
            std::ranges::sort(cells, {}, [](const CellReport* cell) { return cell->variant.clients.size(); });
            if (cells.size() > 1 && !is_control(table)) {
                findings.push_back(scaling_in(
                    cells, fmt::format("The total speed of {}{}",
                                       table.measure == measure::read ? "reading" : "writing", others)));
            }
        }
    }
    return findings;
}

std::vector<std::string> client_findings(const Report& report) {
    const std::vector<std::string>& hosts = report.run.host.clients;
    if (hosts.empty()) return {};
    Straggler worst;
    bool reads = false;
    for (const TableReport& table : report.tables) {
        reads = reads || table.measure == measure::read;
        for (const CellReport& cell : table.cells) {
            worst = std::ranges::max(
                {worst, straggler_in(cell.baseline, table), straggler_in(cell.variant, table)}, {},
                &Straggler::lag);
        }
    }
    std::vector<std::string> findings;
    if (worst.arm != nullptr && worst.lag >= straggling) {
        const Workload& workload = worst.arm->workload;
        findings.push_back(
            fmt::format("Rank {} on {} is a straggler: it takes {}× as long as the typical other client when "
                        "{} clients {} {}.",
                        worst.rank, worst.arm->clients[worst.rank].host, format_ratio(worst.lag),
                        worst.arm->clients.size(), worst.table->measure == measure::read ? "read" : "write",
                        text_at(workload, "start") == "in_turn" ? "one after another" : "at once"));
        if (worst.arm->values.size() < 3) findings.back() += " In so few rounds, that may be chance.";
    }
    std::vector<std::string> doubts;
    if (reads) {
        doubts.emplace_back(
            "A server's cache cannot be seen from a client, so it may have served the reads.");
    }
    if (hosts.size() > 1 && std::set(hosts.begin(), hosts.end()).size() == 1)
        doubts.emplace_back("All clients ran on one host, and shared its processors and its network.");
    if (!doubts.empty()) findings.push_back(join(doubts, " "));
    return findings;
}

std::string spread_of_clients(const CellReport& cell) {
    if (cell.variant.clients.size() < 2) return "";
    const auto [quickest, slowest] = std::ranges::minmax(cell.variant.clients, {}, &ClientTime::seconds);
    return format_duration(Seconds(quickest.seconds)) + " – " + format_duration(Seconds(slowest.seconds));
}

}  // namespace fsshare::files
