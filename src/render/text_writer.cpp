#include "fsshare/render/text_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

using doc::Tone;

std::string_view colour_code(Tone tone) {
    switch (tone) {
        case Tone::strong: return "1";
        case Tone::faint: return "2";
        case Tone::good: return "32";
        case Tone::bad: return "31";
        case Tone::caution: return "33";
        case Tone::plain: break;
    }
    return "";
}

class TextWriter {
public:
    explicit TextWriter(const TextStyle& style) : style_(style) {}

    void operator()(const doc::Heading& heading) {
        gap();
        prose(heading.text, Tone::strong, "");
    }

    void operator()(const doc::Paragraph& paragraph) {
        if (!paragraph.attached) gap();
        prose(paragraph.text, paragraph.tone, "");
    }

    void operator()(const doc::List& list) {
        for (const doc::Text& item : list.items) prose(item.text, item.tone, "- ");
    }

    void operator()(const doc::Table& table) {
        std::vector<std::size_t> widths(table.columns.size());
        for (const auto& row : table.rows) {
            for (std::size_t column = 0; column < row.size(); ++column) {
                widths.at(column) = std::max(widths.at(column), display_width(printable(row[column].text)));
            }
        }
        std::vector<doc::Text> titles;
        for (const doc::Column& column : table.columns) {
            std::size_t& width = widths[titles.size()];
            if (width > 0) width = std::max(width, display_width(printable(column.title)));
            titles.push_back({.text = column.title, .tone = Tone::faint});
        }
        write_row(titles, table.columns, widths);
        for (const auto& row : table.rows) write_row(row, table.columns, widths);
    }

    std::string take() { return std::move(out_); }

private:
    void gap() {
        if (!out_.empty()) out_ += '\n';
    }

    [[nodiscard]] std::string painted(const std::string& text, Tone tone) const {
        if (!style_.colour || tone == Tone::plain || text.empty()) return text;
        return fmt::format("\x1b[{}m{}\x1b[0m", colour_code(tone), text);
    }

    void prose(const std::string& raw, Tone tone, std::string lead) {
        const std::string text = printable(raw);
        std::string line;
        std::size_t width = lead.size();
        const auto flush = [&] {
            out_ += lead + painted(line, tone) + '\n';
            lead.assign(lead.size(), ' ');
            line.clear();
            width = lead.size();
        };
        for (const std::string_view word : split(text, ' ')) {
            const std::size_t word_width = display_width(word);
            if (!line.empty() && width + 1 + word_width > style_.width) flush();
            if (!line.empty()) {
                line += ' ';
                ++width;
            }
            line += word;
            width += word_width;
        }
        flush();
    }

    void write_row(const std::vector<doc::Text>& row, const std::vector<doc::Column>& columns,
                   const std::vector<std::size_t>& widths) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (widths[column] == 0) continue;
            const std::string text = printable(row[column].text);
            const std::string padding(widths[column] - display_width(text), ' ');
            const bool left = columns[column].align == doc::Align::left;
            line += fmt::format("{}{}{}  ", left ? "" : padding, painted(text, row[column].tone),
                                left ? padding : "");
        }
        line.erase(line.find_last_not_of(' ') + 1);
        if (!line.empty()) out_ += line + '\n';
    }

    TextStyle style_;
    std::string out_;
};

}  // namespace

std::string write_text(const doc::Document& document, const TextStyle& style) {
    TextWriter writer(style);
    for (const doc::Block& block : document) std::visit(writer, block);
    return writer.take();
}

}  // namespace fsshare
