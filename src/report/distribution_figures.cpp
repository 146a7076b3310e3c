#include <fmt/format.h>

#include <cmath>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_figures.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

std::string tick_text(double value, Unit unit) {
    return value > 0 ? text_of(value, unit) : "0";
}

std::string seconds_text(double seconds) {
    return tick_text(seconds, Unit::seconds);
}

std::string title_of(const ShownCell& shown) {
    std::vector<std::string> parts{shown.entrant, to_text(shown.parameters)};
    std::erase(parts, "");
    return join(parts, ": ");
}

doc::Series samples_of(const std::string& name, const ArmReport& arm, Unit unit) {
    doc::Series series{.name = name, .joined = false};
    for (const std::vector<double>* values : {&arm.earlier_values, &arm.values}) {
        for (const double value : *values) {
            const std::size_t round = series.points.size() + 1;
            series.points.push_back({.x = static_cast<double>(round),
                                     .y = value,
                                     .tip = fmt::format("round {}: {}{}", round, tick_text(value, unit),
                                                        values == &arm.values ? "" : ", before the change")});
        }
    }
    return series;
}

/// Stretches the tail: each further nine is as wide as the one before.
double place_of(double share) {
    return 1 / (1 - share);
}

doc::Series latencies_of(const std::string& name, const ArmReport& arm) {
    doc::Series series{.name = name};
    for (const auto& [share, seconds] : arm.percentiles) {
        series.points.push_back({.x = place_of(share),
                                 .y = seconds,
                                 .tip = fmt::format("p{:g}: {}", share * 100, seconds_text(seconds))});
    }
    return series;
}

}  // namespace

void add_distributions(doc::Document& document, Keys keys, const std::vector<ShownCell>& cells, bool folded) {
    const doc::Axis rounds{.title = "round", .format = [](double round) {
                               return round == std::floor(round) ? fmt::format("{:.0f}", round) : "";
                           }};
    doc::Axis percentiles{.title = "percentile of calls", .logarithmic = true};
    for (const double share : {0.5, 0.9, 0.99, 0.999, 0.9999}) {
        percentiles.ticks.push_back({.value = place_of(share), .label = fmt::format("p{:g}", share * 100)});
    }

    doc::Plots samples{.caption = "The time of every round", .folded = folded};
    doc::Plots latencies{.caption = "The latency of a call", .folded = folded};
    for (const ShownCell& shown : cells) {
        const CellReport& cell = shown.cell;
        if (cell.baseline.values.empty()) continue;
        const auto [baseline, variant] = arm_titles(keys, cell);
        const Unit unit = cell.compared.unit;
        if (!cell.compared.is_time()) samples.caption = "The " + cell.compared.name + " of every round";
        samples.plots.push_back(
            {.title = title_of(shown),
             .x = rounds,
             .y = {.format = [unit](double value) { return tick_text(value, unit); }, .reference = 0},
             .series = {samples_of(baseline, cell.baseline, unit), samples_of(variant, cell.variant, unit)}});
        if (const std::size_t earlier = cell.baseline.earlier_values.size(); earlier > 0) {
            samples.plots.back().divider = {.value = static_cast<double>(earlier) + 0.5,
                                            .label = "speed changed"};
            samples.caption = "The time of every round. Those before the speed changed count for no figure";
        }
        if (!cell.baseline.has("latency") || !cell.variant.has("latency")) continue;
        latencies.plots.push_back(
            {.title = title_of(shown),
             .x = percentiles,
             .y = {.logarithmic = true, .format = seconds_text},
             .series = {latencies_of(baseline, cell.baseline), latencies_of(variant, cell.variant)}});
    }
    document.emplace_back(std::move(samples));
    document.emplace_back(std::move(latencies));
}

}  // namespace fsshare
