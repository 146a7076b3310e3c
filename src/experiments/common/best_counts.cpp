#include "best_counts.hpp"

#include <algorithm>
#include <set>

#include "fsshare/base/json.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/result/counts.hpp"
#include "fsshare/scenario/scenario_json.hpp"

namespace fsshare {
namespace {

/// A round is known by its baseline.
std::vector<Costs> costs_on(const Ladder& ladder, const Report& report, const SampleIndex& index) {
    const Table& table = report.run.scenario.tables[ladder.table];
    std::map<const Measurement*, std::int64_t> rounds;
    std::vector<Costs> all;
    bool has_current_ones = false;
    for (const std::size_t cell : ladder.cells) {
        const CellReport& own = report.tables[ladder.table].cells[cell];
        has_current_ones =
            has_current_ones || (own.estimate && std::ranges::count(own.flags, earlier_speed_flag) == 0);
    }
    for (const std::size_t cell : ladder.cells) {
        Costs& costs = all.emplace_back();
        const PairedSamples samples = index.paired(report.run.pairings[ladder.table][cell], table);
        if (!report.tables[ladder.table].cells[cell].estimate || (samples.is_outdated && has_current_ones))
            continue;
        for (std::size_t pair = 0; pair < samples.variant.size(); ++pair) {
            const std::optional<double> cost = cost_of(*samples.variant[pair], table.compared);
            if (cost && samples.variant[pair]->readings.known<bool>(reading::paused) != true)
                costs[rounds.try_emplace(samples.baseline[pair], rounds.size()).first->second] = *cost;
        }
    }
    return all;
}

std::optional<BestCount> answer_on(const Ladder& ladder, const Report& report, std::span<const Costs> costs) {
    const Scenario& scenario = report.run.scenario;
    const TableReport& table = report.tables[ladder.table];
    const auto cell_at = [&](std::size_t place) -> const CellReport& {
        return table.cells[ladder.cells[place]];
    };
    const std::optional<CountRanking> ranking = rank_counts(costs, scenario.threshold);
    if (!ranking) return std::nullopt;
    BestCount best{.work = table.name, .parameters = ladder.parameters};
    std::optional<std::size_t> chosen;
    if (is_about_a_rate(scenario.tables[ladder.table])) {
        const std::size_t behind = first_to_fall_behind(costs, scenario.stall);
        for (std::size_t place = 0; place < behind; ++place) {
            if (!costs[place].empty()) chosen = place;
        }
        best.is_sure =
            chosen ? *chosen + 1 == behind && is_confirmed(cell_at(*chosen), scenario) : behind == 0;
        if (behind < costs.size()) {
            best.next_streams = count_in(cell_at(behind).parameters);
            best.next_longest_stall = cell_at(behind).variant.figures.number(reading::longest_stall);
        }
    } else {
        chosen = ranking->best;
        best.is_sure = ranking->verdict_on(ranking->best) == Verdict::same && costs[ranking->best].size() > 1;
        for (std::size_t place = ranking->best + 1; place < costs.size(); ++place) {
            if (ranking->is_alike(place) &&
                ranking->against_quickest[place].value_or(RatioEstimate{}).ratio < 1 + 2 * scenario.threshold)
                best.alike.push_back(count_in(cell_at(place).parameters));
        }
    }
    if (!chosen) return best;
    best.streams = count_in(cell_at(*chosen).parameters);
    best.bytes_per_second = rate_of(cell_at(*chosen).variant);
    best.longest_stall = cell_at(*chosen).variant.figures.number(reading::longest_stall);
    return best;
}

}  // namespace

void find_best_counts(Report& report, const SampleIndex& index) {
    std::set<std::pair<std::string, std::string>> kept;
    for (const Ladder& ladder : ladders_of(report.run.scenario)) {
        const TableReport& table = report.tables[ladder.table];
        const std::optional<BestCount> best = answer_on(ladder, report, costs_on(ladder, report, index));
        if (best) storage_of(report).best.push_back(*best);
        // The first count that cannot run stays for its reason, and a search that never began has one cell.
        const auto blocked =
            std::ranges::find(ladder.cells, Verdict::unsupported,
                              [&table](std::size_t cell) { return table.cells[cell].verdict; });
        if (blocked != ladder.cells.end())
            kept.emplace(table.name, to_text(table.cells[*blocked].parameters));
        if (!best) kept.emplace(table.name, to_text(table.cells[ladder.cells.front()].parameters));
    }
    leave_out(report, [&kept](const TableReport& table, const CellReport& cell) {
        return cell.variant.values.empty() && !kept.contains({table.name, to_text(cell.parameters)});
    });
}

bool was_watched_too_briefly(const CellReport& cell) {
    const std::optional<double> watched = cell.variant.figures.number(reading::watched);
    return watched && Seconds(*watched) < commit_interval && written_each_second(cell.variant.workload);
}

bool is_confirmed(const CellReport& cell, const Scenario& scenario) {
    return !was_watched_too_briefly(cell) &&
           (scenario.rounds == 1 ||
            std::ranges::any_of(cell.rounds, [](std::size_t own) { return own > 1; }));
}

void to_json(Json& json, const BestCount& best) {
    json = {{"work", best.work},
            {"streams", best.streams},
            {"bytes_per_second", or_null(best.bytes_per_second)},
            {"longest_stall", or_null(best.longest_stall)},
            {"parameters", best.parameters.empty() ? Json::object() : json_of(best.parameters)},
            {"alike", best.alike},
            {"sure", best.is_sure},
            {"next_streams", or_null(best.next_streams)},
            {"next_longest_stall", or_null(best.next_longest_stall)}};
}

BestCount best_count_of(const Json& json, const StoredScenario& settings) {
    return {.work = json.at("work"),
            .parameters = settings.fields(json.at("parameters")),
            .streams = json.at("streams"),
            .bytes_per_second = optional_member<double>(json, "bytes_per_second"),
            .longest_stall = optional_member<double>(json, "longest_stall"),
            .alike = json.at("alike"),
            .is_sure = json.at("sure"),
            .next_streams = optional_member<std::int64_t>(json, "next_streams"),
            .next_longest_stall = optional_member<double>(json, "next_longest_stall")};
}

}  // namespace fsshare
