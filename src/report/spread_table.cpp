#include "spread_table.hpp"

#include <fmt/format.h>

#include "fsshare/base/units.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

std::string with_interval(const std::optional<Bootstrapped>& figure, std::string (*format)(double)) {
    if (!figure) return "";
    if (!figure->interval) return format(figure->value);
    return fmt::format("{} ({}–{})", format(figure->value), format(figure->interval->low),
                       format(figure->interval->high));
}

std::string percentage(double share) {
    return share < 0.0995 ? fmt::format("{:.1f}", share * 100) : fmt::format("{:.0f}", share * 100);
}

std::vector<doc::Text> row_of(std::vector<doc::Text> row, const std::string& title, const Spread& spread,
                              Unit unit) {
    const std::string deviation = spread.deviation ? " ± " + text_of(*spread.deviation, unit) : "";
    row.insert(row.end(), {{.text = title},
                           {.text = text_of(spread.mean, unit) + deviation},
                           {.text = with_interval(spread.variation, percentage)},
                           {.text = with_interval(spread.impact_factor, format_bound)}});
    return row;
}

}  // namespace

doc::Table spread_table(const TableReport& table) {
    doc::Table spreads{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = spreads.columns.size();
    for (const char* title : {"arm", "mean ± s.d.", "CV %", "impact factor", "ratio of means"}) {
        spreads.columns.push_back({.title = title, .align = doc::Align::left});
    }
    for (const CellReport& cell : table.cells) {
        if (!cell.baseline.spread || !cell.variant.spread) continue;
        std::vector<doc::Text> texts = parameter_texts(cell.parameters);
        texts.resize(parameters);
        const auto [baseline, variant] = arm_titles(table.keys, cell);
        spreads.rows.push_back(row_of(texts, baseline, *cell.baseline.spread, cell.compared.unit));
        spreads.rows.push_back(
            row_of(std::vector<doc::Text>(parameters), variant, *cell.variant.spread, cell.compared.unit));
        spreads.rows.back().push_back({.text = thesis_figure(cell)});
    }
    return spreads;
}

}  // namespace fsshare
