#include <fmt/format.h>

#include <map>

#include "markup.hpp"

namespace fsshare::markup {
namespace {

constexpr std::size_t label_width = 70;
constexpr std::size_t stripe_width = 3;
constexpr std::size_t row_height = 13;
constexpr std::size_t row_gap = 2;
constexpr std::size_t skip = 7;
/// Keeps the page small even if every stripe has another file with a long path.
constexpr std::size_t longest_name = 110;

std::string class_of(const doc::DiskPicture::Owner& owner, std::size_t index) {
    if (owner.colour) return fmt::format("c{}", *owner.colour % doc::palette_size);
    return fmt::format("{}{}", owner.notable ? "dark" : "grey", index % 2 != 0 ? " odd" : "");
}

std::string legend_of(const doc::DiskPicture& picture) {
    std::map<std::size_t, std::string> entries;
    for (const doc::DiskPicture::Owner& owner : picture.owners) {
        if (owner.colour) {
            entries[*owner.colour] = fmt::format(
                R"(<svg viewBox="0 0 12 12" width="12"><path class="mark c{}" d="M0 0h12v12H0z"/></svg>{})",
                *owner.colour % doc::palette_size, escaped(shortened(owner.name, longest_name)));
        }
    }
    std::string out = R"(<div class="legend">)";
    for (const auto& [colour, entry] : entries) out += "<span>" + entry + "</span>";
    return out + "</div>";
}

}  // namespace

std::string draw(const doc::DiskPicture& picture) {
    // One path for each file, so that its name is stored once and all its pieces light up together.
    std::vector<std::string> outlines(picture.owners.size());
    std::string rows;
    std::size_t y = 0;
    std::size_t width = label_width;
    for (const auto& [title, after_gap, stripes] : picture.rows) {
        if (after_gap) y += skip;
        width = label_width + stripes.size() * stripe_width;
        rows += fmt::format(R"(<path class="panel" d="M{} {}H{}v{}H{}z"/>)", label_width, y, width,
                            row_height, label_width) +
                svg_text(label_width - 6, static_cast<double>(y) + 11, "end", "small", title);
        for (std::size_t first = 0, end = 0; first < stripes.size(); first = end) {
            while (end < stripes.size() && stripes[end] == stripes[first]) ++end;
            if (const std::optional<std::size_t>& owner = stripes[first]) {
                outlines.at(*owner) +=
                    fmt::format("M{0} {1}h{2}v{3}h-{2}z", label_width + first * stripe_width, y,
                                (end - first) * stripe_width, row_height);
            }
        }
        y += row_height + row_gap;
    }
    std::string out = "<figure><figcaption>" + escaped(picture.caption) + "</figcaption>" +
                      svg_open(static_cast<double>(width), static_cast<double>(y), picture.caption) + rows;
    for (std::size_t index = 0; index < outlines.size(); ++index) {
        out +=
            fmt::format(R"(<path class="piece {}" d="{}">{}</path>)", class_of(picture.owners[index], index),
                        outlines[index], svg_tip(shortened(picture.owners[index].name, longest_name))) +
            "\n";
    }
    return out + "</svg>" + legend_of(picture) + "</figure>";
}

}  // namespace fsshare::markup
