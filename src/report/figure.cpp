#include "fsshare/report/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "fsshare/base/units.hpp"
#include "fsshare/render/sections.hpp"
#include "fsshare/report/grid.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

Value summed(const Figure& figure, const ArmReport& arm, const ArmSamples& samples) {
    const auto reading_in = [&figure](const Fields& readings) {
        const Value* const value = readings.find(figure.reading);
        if (const std::optional<double> number = readings.number(figure.reading)) return Value(*number);
        return value != nullptr ? *value : Value();
    };
    switch (figure.summing) {
        case Summing::median: return value_or_null(median_of(samples.trials, figure.reading));
        case Summing::whole_median: {
            const std::optional<double> middle = median_of(samples.trials, figure.reading);
            return middle ? Value(static_cast<std::int64_t>(std::llround(*middle))) : Value();
        }
        case Summing::sum: return value_or_null(sum_of(samples.trials, figure.reading));
        case Summing::largest: {
            const std::vector<double> all = readings_of(samples.trials, figure.reading);
            return all.empty() ? Value() : std::ranges::max(all);
        }
        case Summing::first:
            return samples.trials.empty() ? Value() : reading_in(samples.trials.front()->readings);
        case Summing::per_second: {
            const std::vector<double> amounts = readings_of(samples.trials, figure.reading);
            const double rate = amounts.empty() || arm.values.empty()
                                    ? 0
                                    : geometric_mean(amounts, samples.rounds) / samples.typical_time;
            return std::isnormal(rate) ? Value(rate) : Value();
        }
        case Summing::inspected:
            return samples.typical_setup != nullptr ? reading_in(samples.typical_setup->readings) : Value();
        case Summing::none: break;
    }
    return {};
}

std::string_view group_of(const Figure& figure) {
    return figure.name.substr(0, figure.name.find('.'));
}

template <int Thousandths>
Value latency_at(const ArmReport& /*arm*/, const ArmSamples& samples) {
    const std::optional<Seconds> time = samples.latencies.percentile(Thousandths / 1000.0);
    if (!time) return {};
    return (Thousandths == 1000 ? samples.latencies.longest() : *time).count();
}

Figure latency(std::string_view name, std::string_view title, decltype(Figure::derive) derive,
               std::string_view column = {}) {
    return {.name = name,
            .unit = Unit::seconds,
            .presence = column.empty() ? Presence::if_known : Presence::always,
            .column = column,
            .table = calls_caption,
            .title = title,
            .derive = derive};
}

Figure usage(std::string_view name, Unit unit, std::string_view title = {}) {
    return {.name = name,
            .unit = unit,
            .reading = &name[name.find('.') + 1],
            .presence = Presence::always,
            .table = title.empty() ? "" : usage_caption,
            .title = title};
}

}  // namespace

const std::vector<Figure>& common_figures() {
    static const std::vector<Figure> figures{
        latency("latency.p50", "p50", latency_at<500>, "p50_seconds"),
        latency("latency.p99", "p99", latency_at<990>, "p99_seconds"),
        latency("latency.p999", "p99.9", latency_at<999>),
        latency("latency.max", "max", latency_at<1000>),
        usage("usage.user_seconds", Unit::seconds, "user"),
        usage("usage.system_seconds", Unit::seconds, "system"),
        usage("usage.voluntary_context_switches", Unit::number),
        usage("usage.involuntary_context_switches", Unit::number),
        usage("usage.migrations", Unit::number),
        usage("usage.minor_faults", Unit::number),
        usage("usage.major_faults", Unit::number),
    };
    return figures;
}

std::vector<Figure> joined(std::initializer_list<Figures> groups) {
    std::vector<Figure> figures;
    for (const Figures group : groups) figures.insert(figures.end(), group.begin(), group.end());
    return figures;
}

void add_figures(ArmReport& arm, Figures figures, const ArmSamples& samples) {
    for (const Figure& figure : figures) {
        // A group's first figure says whether the arm has that group.
        if (figure.presence == Presence::with_its_group && figure.summing == Summing::sum &&
            !arm.has(group_of(figure)))
            continue;
        Value value = figure.derive != nullptr ? figure.derive(arm, samples) : summed(figure, arm, samples);
        if (std::holds_alternative<std::monostate>(value) && figure.presence != Presence::always &&
            (figure.presence == Presence::if_known || !arm.has(group_of(figure))))
            continue;
        arm.figures.set(figure.name, std::move(value));
    }
}

std::string text_of(const Figure& figure, const ArmReport& arm) {
    if (figure.text != nullptr) return figure.text(arm);
    const std::optional<double> number = arm.figures.number(figure.name);
    if (!number) return arm.figures.known<std::string>(figure.name).value_or("");
    return text_of(*number, figure.unit);
}

Compared compared_as(const Figure& figure) {
    if (figure.reading == nullptr || figure.derive != nullptr || figure.summing == Summing::per_second ||
        figure.summing == Summing::inspected) {
        throw std::logic_error(fmt::format("{} is no reading of each trial", figure.name));
    }
    return {.reading = figure.reading,
            .name = std::string(figure.title.empty() ? figure.name : figure.title),
            .unit = figure.unit,
            .better = figure.better};
}

std::string change_in(const Figure& figure, const CellReport& cell) {
    return text_of(figure, cell.baseline) + " → " + text_of(figure, cell.variant);
}

void add_figure_table(doc::Document& document, std::string_view caption, Figures figures,
                      const TableReport& table, ArmNames names) {
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.push_back({.title = "arm", .align = doc::Align::left});
    std::vector<const Figure*> shown;
    for (const Figure& figure : figures) {
        if (figure.table != caption) continue;
        shown.push_back(&figure);
        rows.columns.push_back({.title = std::string(figure.title),
                                .align = figure.unit == Unit::text ? doc::Align::left : doc::Align::right,
                                .fit = figure.fit});
    }
    for (const CellReport& cell : table.cells) {
        std::pair<std::string, std::string> titles{"baseline", "variant"};
        if (names == ArmNames::by_their_keys) titles = arm_titles(table.keys, cell);
        std::vector<doc::Text> start = parameter_texts(cell.parameters);
        for (const auto& [title, arm] :
             {std::pair{titles.first, &cell.baseline}, {titles.second, &cell.variant}}) {
            std::vector<doc::Text> texts{{.text = title}};
            for (const Figure* figure : shown) texts.push_back({.text = text_of(*figure, *arm)});
            if (std::all_of(texts.begin() + 1, texts.end(),
                            [](const doc::Text& own) { return own.text.empty(); }))
                continue;
            std::vector<doc::Text>& row = rows.rows.emplace_back(std::exchange(start, {}));
            row.resize(parameters);
            row.insert(row.end(), texts.begin(), texts.end());
        }
    }
    if (rows.rows.empty()) return;
    document.emplace_back(caption_of(std::string(caption)));
    document.emplace_back(std::move(rows));
}

}  // namespace fsshare
