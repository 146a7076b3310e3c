#include "count_curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/result/counts.hpp"

namespace fsshare {
namespace {

bool counts_files(const Curve& curve) {
    return !curve.cells.empty() && curve.cells.front()->variant.figures.number("files_per_second");
}

bool has_rates(const Curve& curve) {
    return !curve.is_about_a_rate() && !curve.cells.empty() && rate_of(curve.cells.front()->variant);
}

std::string name_of_curve(const Curve& curve) {
    std::vector<std::string> parts{curve.table->heading()};
    for (const Field& field : curve.parameters)
        parts.push_back(field.name == "file_system" ? to_text(field.value) : to_text(Fields{field}));
    return join(parts, ", ");
}

/// What all its figures have in common; empty for times, which have a unit each.
std::string unit_of_curve(const Curve& curve) {
    if (curve.is_about_a_rate()) return "longest stall";
    if (has_rates(curve)) return counts_files(curve) ? "files/s" : "MiB/s";
    return curve.table->cells.front().compared.name;
}

doc::Table table_of_curves(const std::vector<Curve>& curves) {
    std::set<std::int64_t> counts;
    std::set<std::int64_t> chosen;
    for (const Curve& curve : curves) {
        for (const CellReport* cell : curve.cells) counts.insert(count_in(cell->parameters));
        if (curve.best != nullptr) {
            chosen.insert(
                {1, curve.best->streams, curve.best->next_streams.value_or(curve.best->streams * 2)});
        }
    }
    doc::Table table{
        .columns = {{.title = "at once", .align = doc::Align::left}}, .rows = {}, .attached = false};
    for (const std::int64_t count : counts) {
        table.columns.push_back({.title = std::to_string(count),
                                 .fit = chosen.contains(count) ? doc::Fit::keep : doc::Fit::drop});
    }
    table.columns.push_back({.title = "", .align = doc::Align::left});
    for (const Curve& curve : curves) {
        std::vector<doc::Text>& row =
            table.rows.emplace_back(std::vector<doc::Text>{{.text = name_of_curve(curve)}});
        for (const std::int64_t count : counts) {
            const CellReport* const cell = curve.at(count);
            std::string text = cell != nullptr ? curve.text_of(curve.value_of(*cell)) : "";
            if (has_rates(curve)) text = text.substr(0, text.find(' '));
            row.push_back({.text = text,
                           .tone = curve.best != nullptr && curve.best->streams == count ? doc::Tone::good
                                                                                         : doc::Tone::plain});
        }
        row.push_back({.text = unit_of_curve(curve), .tone = doc::Tone::faint});
    }
    return table;
}

doc::Point point_of(const Curve& curve, const CellReport& cell) {
    const std::int64_t count = count_in(cell.parameters);
    const double value = curve.value_of(cell);
    doc::Point point{.x = static_cast<double>(count),
                     .y = value,
                     .tip = fmt::format("{} at once: {}", count, curve.text_of(value))};
    const std::optional<RatioEstimate> own = typical_value(cell.variant.values, cell.rounds);
    // A stall is the longest of all rounds, and has no range.
    if (own && own->interval && !curve.is_about_a_rate())
        point.interval = {value * own->interval->low / own->ratio, value * own->interval->high / own->ratio};
    return point;
}

doc::Plots plots_of_curves(const std::vector<Curve>& curves, Seconds stall) {
    doc::Plots plots{.caption = curves.front().is_about_a_rate()
                                    ? "The longest stall of any stream"
                                    : "All streams together, with 95% intervals"};
    for (const Curve& curve : curves) {
        if (plots.plots.empty() || plots.plots.back().title != curve.table->heading()) {
            const Unit unit =
                has_rates(curve) ? Unit::bytes_per_second : curve.table->cells.front().compared.unit;
            plots.plots.push_back(
                {.title = curve.table->heading(),
                 .x = {.title = "at once", .logarithmic = true},
                 .y = {.title = counts_files(curve) ? "files/s" : "",
                       .format = [unit = counts_files(curve) ? Unit::count : unit](
                                     double value) { return fsshare::text_of(value, unit); },
                       .reference = curve.is_about_a_rate() ? stall.count() : 0}});
        }
        doc::Plot& plot = plots.plots.back();
        doc::Series& series = plot.series.emplace_back(doc::Series{.name = to_text(curve.parameters)});
        for (const CellReport* cell : curve.cells) {
            const doc::Point& point = series.points.emplace_back(point_of(curve, *cell));
            if (std::ranges::count(plot.x.ticks, point.x, &doc::Tick::value) == 0)
                plot.x.ticks.push_back({.value = point.x, .label = fmt::format("{:.0f}", point.x)});
        }
        std::ranges::sort(plot.x.ticks, {}, &doc::Tick::value);
    }
    return plots;
}

}  // namespace

const CellReport* Curve::at(std::int64_t count) const {
    const auto found =
        std::ranges::find(cells, count, [](const CellReport* cell) { return count_in(cell->parameters); });
    return found != cells.end() ? *found : nullptr;
}

bool Curve::is_about_a_rate() const {
    return table->cells.front().compared.reading == reading::longest_wait;
}

double Curve::value_of(const CellReport& cell) const {
    if (is_about_a_rate()) return cell.variant.figures.number(reading::longest_stall).value_or(0);
    if (counts_files(*this)) return cell.variant.figures.number("files_per_second").value_or(0);
    return has_rates(*this) ? rate_of(cell.variant).value_or(0) : typical_value_of(cell.variant, cell);
}

std::string Curve::text_of(double value) const {
    if (is_about_a_rate() && value == 0) return "0";
    if (counts_files(*this)) return format_count(value) + " files/s";
    return fsshare::text_of(value,
                            has_rates(*this) ? Unit::bytes_per_second : table->cells.front().compared.unit);
}

std::vector<Curve> curves_of(const Report& report) {
    std::vector<Curve> curves;
    for (const Ladder& ladder : ladders_of(report.run.scenario)) {
        Curve& curve = curves.emplace_back(
            Curve{.table = &report.tables[ladder.table], .parameters = ladder.parameters});
        Cells outdated;
        for (const std::size_t index : ladder.cells) {
            const CellReport& cell = curve.table->cells[index];
            if (cell.estimate && !cell.variant.values.empty()) {
                (std::ranges::count(cell.flags, earlier_speed_flag) > 0 ? outdated : curve.cells)
                    .push_back(&cell);
            }
            if (cell.verdict == Verdict::unsupported && curve.blocked == nullptr) curve.blocked = &cell;
        }
        if (curve.cells.empty()) curve.cells = outdated;
        for (const BestCount& best : storage_of(report).best) {
            if (best.work == curve.table->name && best.parameters == ladder.parameters) curve.best = &best;
        }
    }
    return curves;
}

doc::Document overview_of_counts(const Report& report) {
    std::vector<Curve> curves = curves_of(report);
    std::erase_if(curves, [](const Curve& curve) { return curve.cells.empty(); });
    if (curves.empty()) return {};
    return {table_of_curves(curves), plots_of_curves(curves, report.run.scenario.stall)};
}

}  // namespace fsshare
