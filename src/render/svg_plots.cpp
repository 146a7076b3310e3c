#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fsshare/base/encoding.hpp"
#include "markup.hpp"
#include "scale.hpp"

namespace fsshare::markup {
namespace {

constexpr double width = 340;
constexpr double height = 214;
constexpr double left = 56;
constexpr double right = width - 10;
constexpr double top = 24;
constexpr double bottom = height - 36;
constexpr double letter_width = 6;
/// In a denser series, nobody can point at one mark.
constexpr std::size_t most_tips = 100;

/// Shapes tell the series apart where colours cannot.
std::string mark_at(double x, double y, std::size_t style) {
    constexpr std::array shapes{"m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0", "m-3-3h6v6h-6z",
                                "m0-4 4 7h-8z", "m0-4 4 4-4 4-4-4z", "m0 4 4-7h-8z"};
    return fmt::format("M{:.1f} {:.1f}{}", x, y, shapes.at(style % shapes.size()));
}

std::string draw_axes(const doc::Plot& plot, const Scale& x, const Scale& y) {
    std::string out;
    for (const auto& [value, label] : y.ticks()) {
        out += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", left, y(value), right) +
               svg_text(left - 5, y(value) + 4, "end", "small", label);
    }
    double taken_to = 0;
    for (const auto& [value, label] : x.ticks()) {
        const std::string text = shortened(label, 14);
        const double half = static_cast<double>(display_width(text)) * letter_width / 2;
        const double middle = std::min(x(value), width - half);
        if (text.empty() || middle - half < taken_to) continue;
        taken_to = middle + half + 4;
        out += fmt::format(R"(<path class="grid" d="M{:.1f} {}v4"/>)", x(value), bottom) +
               svg_text(middle, bottom + 16, "middle", "small", text);
    }
    out += fmt::format(R"(<path class="grid" d="M{} {}H{}"/>)", left, bottom, right);
    if (plot.y.reference && plot.y.reference != 0.0) {
        out +=
            fmt::format(R"(<path class="reference" d="M{} {:.1f}H{}"/>)", left, y(*plot.y.reference), right);
    }
    if (plot.divider) {
        const double at = x(plot.divider->value);
        const bool has_room_behind = at < (left + right) / 2;
        out += fmt::format(R"(<path class="reference" d="M{:.1f} {}V{}"/>)", at, top, bottom) +
               svg_text(at + (has_room_behind ? 4 : -4), bottom - 5, has_room_behind ? "start" : "end",
                        "small", plot.divider->label);
    }
    return out + svg_text((left + right) / 2, height - 4, "middle", "small", plot.x.title) +
           svg_text(left, 14, "start", "", shortened(plot.title, 44));
}

/// `shift` keeps the intervals of different series from hiding each other.
std::string draw_series(const doc::Series& series, std::size_t style, double shift, const Scale& x,
                        const Scale& y) {
    std::string line;
    std::string bars;
    std::string marks;
    std::string plain_marks;
    for (const doc::Point& point : series.points) {
        if (!x.can_show(point.x) || !y.can_show(point.y)) continue;
        const double at = x(point.x) + shift;
        if (series.joined) line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', at, y(point.y));
        if (point.interval) {
            bars +=
                fmt::format("M{:.1f} {:.1f}V{:.1f}", at, y(point.interval->first), y(point.interval->second));
        }
        if (point.tip.empty() || series.points.size() > most_tips) {
            plain_marks += mark_at(at, y(point.y), style);
        } else {
            marks += fmt::format(R"(<path class="mark" d="{}">{}</path>)", mark_at(at, y(point.y), style),
                                 svg_tip(point.tip));
        }
    }
    return fmt::format(R"(<g class="c{}"><path class="line" d="{}{}"/><path class="mark" d="{}"/>{}</g>)",
                       style % doc::palette_size, line, bars, plain_marks, marks);
}

std::string draw_plot(const doc::Plot& plot, const std::vector<std::string>& names) {
    std::vector<double> xs;
    std::vector<double> ys;
    std::vector<double> ends;
    for (const doc::Series& series : plot.series) {
        for (const doc::Point& point : series.points) {
            xs.push_back(point.x);
            ys.push_back(point.y);
            if (point.interval) ends.insert(ends.end(), {point.interval->first, point.interval->second});
        }
    }
    const Scale x(plot.x, xs, {}, left + 6, right - 6);
    const Scale y(plot.y, ys, ends, bottom, top);
    std::string out = svg_open(width, height, plot.title) + draw_axes(plot, x, y);
    const auto count = static_cast<double>(plot.series.size());
    double place = 0;
    for (const doc::Series& series : plot.series) {
        const double shift = ends.empty() ? 0 : (place++ - (count - 1) / 2) * std::min(7.0, 28 / count);
        out += draw_series(series,
                           static_cast<std::size_t>(std::ranges::find(names, series.name) - names.begin()),
                           shift, x, y);
    }
    return out + "</svg>\n";
}

}  // namespace

std::string draw(const doc::Plots& plots) {
    if (plots.plots.empty()) return "";
    std::vector<std::string> names;
    for (const doc::Plot& plot : plots.plots) {
        for (const doc::Series& series : plot.series) {
            if (std::ranges::count(names, series.name) == 0) names.push_back(series.name);
        }
    }
    std::string body = R"(<div class="legend">)";
    for (std::size_t style = 0; style < names.size(); ++style) {
        if (names[style].empty()) continue;
        body += fmt::format(
            R"(<span><svg viewBox="0 0 12 12" width="12" class="c{}"><path class="mark" d="{}"/></svg>{}</span>)",
            style % doc::palette_size, mark_at(6, 6, style), escaped(names[style]));
    }
    body += R"(</div><div class="plots">)";
    for (const doc::Plot& plot : plots.plots) body += draw_plot(plot, names);
    body += "</div>";
    if (plots.folded) {
        return "<details><summary>" + escaped(plots.caption) + "</summary>" + body + "</details>";
    }
    return "<figure><figcaption>" + escaped(plots.caption) + "</figcaption>" + body + "</figure>";
}

}  // namespace fsshare::markup
