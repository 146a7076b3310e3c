#pragma once

#include <string>
#include <string_view>

#include "fsshare/render/figures.hpp"

// What the parts of the HTML writer share. The classes that they name are in page_style.hpp.

namespace fsshare::markup {

/// Safe between tags and in a quoted attribute.
[[nodiscard]] std::string escaped(std::string_view raw);

/// At most `most` columns: the middle of a longer text is left out.
[[nodiscard]] std::string shortened(std::string_view raw, std::size_t most);

/// `anchor` is `start`, `middle` or `end`.
[[nodiscard]] std::string svg_text(double x, double y, std::string_view anchor, std::string_view style,
                                   std::string_view raw);
[[nodiscard]] std::string svg_open(double width, double height, std::string_view description);
/// What a browser shows when its parent is pointed at.
[[nodiscard]] std::string svg_tip(std::string_view raw);

[[nodiscard]] std::string draw(const doc::Plots& plots);
[[nodiscard]] std::string draw(const doc::HeatMap& map);
[[nodiscard]] std::string draw(const doc::DiskPicture& picture);

}  // namespace fsshare::markup
