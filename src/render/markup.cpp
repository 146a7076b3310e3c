#include "markup.hpp"

#include <fmt/format.h>

#include "fsshare/base/encoding.hpp"

namespace fsshare::markup {

std::string escaped(std::string_view raw) {
    std::string out;
    for (const char letter : printable(raw)) {
        switch (letter) {
            case '&': out += "&amp;"; break;
            case '<': out += "&lt;"; break;
            case '>': out += "&gt;"; break;
            case '"': out += "&#34;"; break;
            case '\'': out += "&#39;"; break;
            default: out += letter;
        }
    }
    return out;
}

std::string shortened(std::string_view raw, std::size_t most) {
    std::string text = printable(raw);
    if (display_width(text) <= most) return text;
    return text.substr(0, start_of_character(text, most / 3)) + "…" +
           text.substr(start_of_character(text, text.size() - most * 2 / 3));
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view style,
                     std::string_view raw) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>)", x, y, anchor,
                       style, escaped(raw));
}

std::string svg_open(double width, double height, std::string_view description) {
    return fmt::format(R"(<svg viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" role="img" aria-label="{2}">)",
                       width, height, escaped(description));
}

std::string svg_tip(std::string_view raw) {
    return raw.empty() ? "" : "<title>" + escaped(raw) + "</title>";
}

}  // namespace fsshare::markup
