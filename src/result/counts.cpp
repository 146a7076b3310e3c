#include "fsshare/result/counts.hpp"

#include <algorithm>
#include <cmath>

namespace fsshare {
namespace {

bool is_the_count(const Field& field) {
    return field.name == "streams" || field.name == "clients";
}

double typical_cost(const Costs& costs) {
    double sum = 0;
    for (const auto& [round, cost] : costs) sum += std::log(cost);
    return std::exp(sum / static_cast<double>(costs.size()));
}

RatioEstimate cost_against(const Costs& own, const Costs& other) {
    std::vector<double> above;
    std::vector<double> below;
    for (const auto& [round, cost] : own) {
        if (!other.contains(round)) continue;
        above.push_back(cost);
        below.push_back(other.at(round));
    }
    return paired_ratio(below, above)
        .value_or(RatioEstimate{.ratio = typical_cost(own) / typical_cost(other), .interval = {}});
}

}  // namespace

std::int64_t count_in(const Fields& parameters) {
    const auto count = std::ranges::find_if(parameters, is_the_count);
    return count != parameters.end() ? parameters.known<std::int64_t>(count->name).value_or(1) : 1;
}

std::vector<Ladder> ladders_of(const Scenario& scenario) {
    std::vector<Ladder> ladders;
    for (std::size_t table = 0; table < scenario.tables.size(); ++table) {
        const std::vector<Cell>& cells = scenario.tables[table].cells;
        const auto first = static_cast<std::ptrdiff_t>(ladders.size());
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            Fields others;
            for (const Field& field : cells[cell].parameters) {
                if (!is_the_count(field)) others.set(field.name, field.value);
            }
            auto own = std::find_if(ladders.begin() + first, ladders.end(),
                                    [&others](const Ladder& ladder) { return ladder.parameters == others; });
            if (own == ladders.end()) own = ladders.insert(own, {.table = table, .parameters = others});
            own->cells.push_back(cell);
        }
        for (auto ladder = ladders.begin() + first; ladder != ladders.end(); ++ladder) {
            std::ranges::sort(ladder->cells, {},
                              [&cells](std::size_t cell) { return count_in(cells[cell].parameters); });
        }
    }
    return ladders;
}

bool is_about_a_rate(const Table& table) {
    return table.compared.reading == reading::longest_wait;
}

std::optional<double> cost_of(const Measurement& trial, const Compared& compared) {
    const double value = trial.value_of(compared);
    if (value <= 0) return std::nullopt;
    if (compared.reading == reading::longest_wait)
        return std::max(reading_of(trial, reading::longest_stall), 1e-9);
    if (!compared.is_time()) return compared.better == Better::higher ? 1 / value : value;
    return value /
           std::max({reading_of(trial, reading::bytes), reading_of(trial, "moved_bytes"), (1_MiB).real()});
}

Verdict CountRanking::verdict_on(std::size_t place) const {
    const std::optional<RatioEstimate>& own = against_quickest[place];
    if (place == quickest) return Verdict::same;
    return own ? judge(*own, threshold) : Verdict::unsupported;
}

bool CountRanking::is_alike(std::size_t place) const {
    const std::optional<RatioEstimate>& own = against_quickest[place];
    return own && own->ratio < most_for_an_equal && verdict_on(place) != Verdict::slower;
}

std::optional<CountRanking> rank_counts(std::span<const Costs> counts, double threshold) {
    // One round alone may be luck.
    const auto quickest = std::ranges::min_element(counts, {}, [](const Costs& costs) {
        return costs.empty() ? HUGE_VAL : typical_cost(costs) * (costs.size() == 1 ? within_reach : 1);
    });
    if (quickest == counts.end() || quickest->empty()) return std::nullopt;
    CountRanking ranking{.quickest = static_cast<std::size_t>(quickest - counts.begin()),
                         .against_quickest = {},
                         .threshold = threshold};
    for (const Costs& costs : counts) {
        ranking.against_quickest.push_back(costs.empty() ? std::nullopt
                                                         : std::optional(cost_against(costs, *quickest)));
    }
    while (!ranking.is_alike(ranking.best)) ++ranking.best;
    return ranking;
}

std::optional<Bytes> written_each_second(const Workload& workload) {
    const auto count_of = [&workload](const char* key) {
        return static_cast<std::uint64_t>(workload.known<std::int64_t>(key).value_or(0));
    };
    const std::uint64_t own = workload.known<std::string>("work") == "write" ? count_of("streams") : 0;
    const std::uint64_t others = count_of("background_writers");
    if (own + others == 0) return std::nullopt;
    return workload.known<Bytes>("rate").value_or(Bytes{0}) * own +
           workload.known<Bytes>("background_rate").value_or(Bytes{0}) * others;
}

std::size_t first_to_fall_behind(std::span<const Costs> counts, Seconds stall) {
    const auto fell_behind = [stall](const Costs& costs) {
        return std::ranges::any_of(costs,
                                   [stall](const auto& round) { return round.second > stall.count(); });
    };
    return static_cast<std::size_t>(std::ranges::find_if(counts, fell_behind) - counts.begin());
}

}  // namespace fsshare
