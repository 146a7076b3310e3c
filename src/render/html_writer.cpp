#include <fmt/format.h>

#include <cctype>

#include "fsshare/base/encoding.hpp"
#include "fsshare/render/writers.hpp"
#include "markup.hpp"
#include "page_style.hpp"
#include "used_columns.hpp"

namespace fsshare {
namespace {

using doc::Tone;
using markup::escaped;

/// Longer cells may wrap.
constexpr std::size_t longest_unbroken = 40;

std::string_view class_of(Tone tone) {
    switch (tone) {
        case Tone::strong: return "strong";
        case Tone::faint: return "faint";
        case Tone::good: return "good";
        case Tone::bad: return "bad";
        case Tone::caution: return "caution";
        case Tone::letters: return "letters";
        case Tone::plain: break;
    }
    return "";
}

std::string coloured_letters(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::string_view run = text.substr(0, text.find_first_not_of(text.front()));
        const auto index =
            static_cast<std::size_t>(std::tolower(static_cast<unsigned char>(run.front())) - 'a');
        out += index < 26 ? fmt::format(R"(<span class="c{}">{}</span>)", index % doc::palette_size, run)
                          : escaped(run);
        text.remove_prefix(run.size());
    }
    return out;
}

/// The backticks stay, faintly, as they may be part of a user's text.
std::string prose(std::string_view text) {
    std::string out;
    for (std::size_t open = text.find('`'); open != std::string_view::npos; open = text.find('`')) {
        const std::size_t close = text.find('`', open + 1);
        if (close == std::string_view::npos) break;
        out += escaped(text.substr(0, open)) + "<i>`</i><code>" +
               escaped(text.substr(open + 1, close - open - 1)) + "</code><i>`</i>";
        text.remove_prefix(close + 1);
    }
    return out + escaped(text);
}

std::string cell_of(const doc::Text& cell, const doc::Column& column) {
    if (cell.text.empty()) return "<td></td>";
    return fmt::format(R"(<td class="{}{}{}">{}</td>)", class_of(cell.tone),
                       column.align == doc::Align::right ? " right" : "",
                       display_width(printable(cell.text)) > longest_unbroken ? " long" : "",
                       cell.tone == Tone::letters ? coloured_letters(cell.text) : escaped(cell.text));
}

class HtmlWriter {
public:
    std::string operator()(const doc::Heading& heading) {
        if (!title_.empty()) return "<h2>" + escaped(heading.text) + "</h2>";
        title_ = escaped(heading.text);
        return "<h1>" + title_ + "</h1>";
    }

    std::string operator()(const doc::Paragraph& paragraph) const {
        return fmt::format(R"(<p class="{}{}">{}</p>)", class_of(paragraph.tone),
                           paragraph.attached ? " attached" : "", prose(paragraph.text));
    }

    std::string operator()(const doc::List& list) const {
        std::string out = "<ul>";
        for (const doc::Text& item : list.items) {
            out += fmt::format(R"(<li class="{}">{}</li>)", class_of(item.tone), prose(item.text));
        }
        return out + "</ul>";
    }

    std::string operator()(const doc::Table& table) const {
        const std::vector<std::size_t> columns = used_columns(table);
        if (columns.empty()) return "";
        std::string out = R"(<div class="scroll"><table><tr>)";
        for (const std::size_t index : columns) {
            const doc::Column& column = table.columns[index];
            out += fmt::format("<th{}>{}</th>", column.align == doc::Align::right ? R"( class="right")" : "",
                               escaped(column.title));
        }
        out += "</tr>";
        for (const auto& row : table.rows) {
            if (is_blank(row)) continue;
            if (row.front().spans) {
                out +=
                    fmt::format("\n<tr class=\"first\"><td class=\"strong long\" colspan=\"{}\">{}</td></tr>",
                                columns.size(), escaped(row.front().text));
                continue;
            }
            // A row that starts empty continues the one above.
            out += columns.front() < row.size() && !row[columns.front()].text.empty()
                       ? "\n<tr class=\"first\">"
                       : "\n<tr>";
            for (const std::size_t index : columns) {
                out += cell_of(index < row.size() ? row[index] : doc::Text{}, table.columns[index]);
            }
            out += "</tr>";
        }
        return out + "</table></div>";
    }

    std::string operator()(const doc::Plots& plots) const { return markup::draw(plots); }
    std::string operator()(const doc::HeatMap& map) const { return markup::draw(map); }
    std::string operator()(const doc::DiskPicture& picture) const { return markup::draw(picture); }

    [[nodiscard]] const std::string& title() const { return title_; }

private:
    std::string title_;
};

}  // namespace

std::string write_html(const doc::Document& document) {
    HtmlWriter writer;
    std::string body;
    for (const doc::Block& block : document) body += std::visit(writer, block) + "\n";
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="generator" content="fsshare">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                       writer.title(), markup::page_style, body);
}

}  // namespace fsshare
