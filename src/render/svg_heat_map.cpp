#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fsshare/base/encoding.hpp"
#include "markup.hpp"

namespace fsshare::markup {
namespace {

constexpr double cell_width = 138;
constexpr double cell_height = 44;
constexpr double gap = 3;
constexpr double title_letter_width = 6.8;
constexpr std::size_t longest_row_title = 60;
/// The same in every map, so that colours compare between them.
constexpr double strongest_ratio = 4;

std::string draw_cell(const doc::HeatMap::Cell& cell, double x, double y) {
    const std::string box =
        fmt::format(R"(x="{:.0f}" y="{:.0f}" width="{}" height="{}" rx="3")", x, y, cell_width, cell_height);
    std::string out = fmt::format(R"(<g>{}<rect class="panel" {}/>)", svg_tip(cell.tip), box);
    if (cell.ratio && *cell.ratio > 0) {
        // The root gives a small but sure difference a visible colour.
        const double strength =
            std::sqrt(std::min(1.0, std::abs(std::log(*cell.ratio)) / std::log(strongest_ratio)));
        out += fmt::format(R"(<rect class="{}" opacity="{:.2f}" {}/>)", *cell.ratio > 1 ? "hot" : "cold",
                           strength, box);
    }
    return out + svg_text(x + cell_width / 2, y + 19, "middle", "figure", cell.figure) +
           svg_text(x + cell_width / 2, y + 35, "middle", "", shortened(cell.remark, 21)) + "</g>\n";
}

}  // namespace

std::string draw(const doc::HeatMap& map) {
    double titles_width = 0;
    for (const doc::HeatMap::Row& row : map.rows) {
        if (!row.title.empty()) {
            titles_width = std::max(
                titles_width, static_cast<double>(display_width(shortened(row.title, longest_row_title))) *
                                      title_letter_width +
                                  10);
        }
    }
    const bool titled =
        std::ranges::any_of(map.columns, [](const std::string& title) { return !title.empty(); });
    const auto x_of = [titles_width](std::size_t column) {
        return titles_width + static_cast<double>(column) * (cell_width + gap);
    };
    const auto y_of = [titled](std::size_t row) {
        return (titled ? 20 : 0) + static_cast<double>(row) * (cell_height + gap);
    };

    std::string out = "<figure><figcaption>" + escaped(map.caption) + "</figcaption>" +
                      svg_open(x_of(map.columns.size()), y_of(map.rows.size()), map.caption);
    for (std::size_t column = 0; column < map.columns.size(); ++column) {
        out += svg_text(x_of(column) + cell_width / 2, 13, "middle", "", shortened(map.columns[column], 21));
    }
    for (std::size_t row = 0; row < map.rows.size(); ++row) {
        const auto& [title, cells] = map.rows[row];
        out += svg_text(titles_width - 8, y_of(row) + cell_height / 2 + 4, "end", "",
                        shortened(title, longest_row_title));
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (!cells[column].figure.empty()) out += draw_cell(cells[column], x_of(column), y_of(row));
        }
    }
    return out + "</svg></figure>";
}

}  // namespace fsshare::markup
