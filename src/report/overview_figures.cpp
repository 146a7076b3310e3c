#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_figures.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

constexpr std::size_t most_columns = 7;

/// Numbers things in the order in which they first come.
class Numbering {
public:
    std::size_t of(const std::string& name) {
        return places_.try_emplace(name, places_.size()).first->second;
    }

private:
    std::map<std::string, std::size_t> places_;
};

bool names_a_line(Keys keys, const std::string& name) {
    const Key* key = find_key(keys, name);
    return key != nullptr && key->names_a_line;
}

/// The block size if it is swept; else the key with the most values, other than one that names lines.
std::string key_across(Keys keys, const std::vector<ShownCell>& cells) {
    std::string across;
    std::size_t most = 0;
    for (const Field& field : cells.front().parameters) {
        if (names_a_line(keys, field.name)) continue;
        Numbering values;
        std::size_t count = 0;
        for (const ShownCell& shown : cells) {
            count = std::max(count, values.of(text_at(shown.parameters, field.name)) + 1);
        }
        if (count > 1 && is_block_size(keys, field.name)) return field.name;
        if (count > most) std::tie(across, most) = std::pair(field.name, count);
    }
    return across;
}

Fields without(const Fields& fields, const std::string& name) {
    Fields rest;
    for (const Field& field : fields) {
        if (field.name != name) rest.set(field.name, field.value);
    }
    return rest;
}

bool is_published(const CellReport& cell) {
    return cell.estimate && cell.baseline.values.empty();
}

std::string tip_of(const ShownCell& shown) {
    const CellReport& cell = shown.cell;
    std::vector<std::string> parts{shown.entrant, to_text(shown.parameters),
                                   is_published(cell) ? thesis_figure(cell) : ratio_and_verdict(cell).text,
                                   cell.reason.value_or(""), join(cell.flags, ", ")};
    if (cell.estimate && cell.estimate->interval) parts[2] += " (" + interval_text(cell).text + ")";
    std::erase(parts, "");
    return join(parts, " · ");
}

doc::HeatMap::Cell heat_of(const ShownCell& shown) {
    const CellReport& cell = shown.cell;
    if (!cell.estimate) {
        return {.figure = "–", .remark = verdict_text(cell).text, .tip = tip_of(shown)};
    }
    const bool sure = cell.differs() || is_published(cell);
    return {.ratio = sure ? std::optional(cell.estimate->ratio) : std::nullopt,
            .figure = format_ratio(cell.estimate->ratio) + "×",
            .remark = (is_published(cell) ? "published" : verdict_text(cell).text) +
                      (cell.weighty_flags.empty() ? "" : " !"),
            .tip = tip_of(shown)};
}

doc::HeatMap heat_map(const std::vector<ShownCell>& cells, const std::vector<std::string>& entrants,
                      std::string across) {
    doc::HeatMap map{.caption = "Orange: slower · blue: faster · grey: same or unclear · !: see warnings",
                     .columns = entrants};
    Numbering columns;
    for (const std::string& entrant : entrants) columns.of(entrant);
    Numbering values;
    if (!entrants.empty() || std::ranges::any_of(cells, [&](const ShownCell& shown) {
            return values.of(text_at(shown.parameters, across)) >= most_columns;
        })) {
        across.clear();
    }

    Numbering rows;
    for (const ShownCell& shown : cells) {
        const std::string title =
            across.empty() ? shown.entrant
                           : fmt::format("{} {}", column_title(across), text_at(shown.parameters, across));
        const std::size_t column = columns.of(title);
        if (column == map.columns.size()) map.columns.push_back(title);
        const std::string down = to_text(without(shown.parameters, across));
        const std::size_t row = rows.of(down);
        if (row == map.rows.size()) map.rows.push_back({.title = down});
        map.rows[row].cells.resize(std::max(map.rows[row].cells.size(), column + 1));
        map.rows[row].cells[column] = heat_of(shown);
    }
    return map;
}

/// A line for each entrant; with one entrant, for each value of the key that names lines, or of the last
/// other key. The remaining keys make panels.
doc::Plots slowdown_plots(Keys keys, const std::vector<ShownCell>& cells, const std::string& across) {
    const bool by_size = std::ranges::all_of(
        cells, [&](const ShownCell& shown) { return shown.parameters.known<Bytes>(across) > Bytes{0}; });
    doc::Plots plots{.caption = fmt::format("Slowdown{}, with 95% intervals",
                                            across.empty() ? "" : " against " + column_title(across))};
    Numbering panels;
    Numbering places;
    for (const ShownCell& shown : cells) {
        const std::optional<RatioEstimate>& estimate = shown.cell.estimate;
        if (!estimate) continue;
        Fields rest = without(shown.parameters, across);
        std::string name = shown.entrant;
        if (name.empty() && !rest.empty()) {
            const auto named = std::ranges::find_if(
                rest, [keys](const Field& field) { return names_a_line(keys, field.name); });
            const Field last = named != rest.end() ? *named : *std::prev(rest.end());
            name = to_text(Fields{last});
            rest = without(rest, last.name);
        }
        const std::size_t panel = panels.of(to_text(rest));
        if (panel == plots.plots.size()) {
            plots.plots.push_back({.title = to_text(rest),
                                   .x = {.title = column_title(across), .logarithmic = by_size},
                                   .y = {.logarithmic = true,
                                         .format = [](double ratio) { return fmt::format("{:g}×", ratio); },
                                         .reference = 1}});
        }
        doc::Plot& plot = plots.plots[panel];
        const std::string label = text_at(shown.parameters, across);
        doc::Point point{.x = by_size ? shown.parameters.number(across).value_or(1)
                                      : static_cast<double>(places.of(label)),
                         .y = estimate->ratio,
                         .tip = tip_of(shown)};
        if (estimate->interval) point.interval = {estimate->interval->low, estimate->interval->high};
        if (std::ranges::count(plot.x.ticks, point.x, &doc::Tick::value) == 0) {
            plot.x.ticks.push_back({.value = point.x, .label = label});
        }
        if (std::ranges::count(plot.series, name, &doc::Series::name) == 0) {
            plot.series.push_back({.name = name, .joined = shown.parameters.number(across).has_value()});
        }
        std::ranges::find(plot.series, name, &doc::Series::name)->points.push_back(std::move(point));
    }
    for (doc::Plot& plot : plots.plots) {
        std::ranges::sort(plot.x.ticks, {}, &doc::Tick::value);
        for (doc::Series& series : plot.series) std::ranges::sort(series.points, {}, &doc::Point::x);
    }
    return plots;
}

}  // namespace

void add_overview(doc::Document& document, Keys keys, const std::vector<ShownCell>& cells,
                  const std::vector<std::string>& entrants) {
    const std::string across = key_across(keys, cells);
    document.emplace_back(heat_map(cells, entrants, across));
    if (cells.size() > 1) document.emplace_back(slowdown_plots(keys, cells, across));
}

}  // namespace fsshare
