#include "fsshare/render/text_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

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
        case Tone::plain:
        case Tone::letters: break;
    }
    return "";
}

std::string painted_letters(std::string_view text) {
    // Of the terminal's 256 colours, those that read on light and dark alike; neighbours differ most.
    constexpr std::array colours{33, 208, 35, 170, 178, 37, 203, 99, 106, 168, 74, 137, 66};
    std::string out;
    std::string current;
    for (const char letter : text) {
        const auto index = static_cast<std::size_t>(std::tolower(static_cast<unsigned char>(letter)) - 'a');
        const std::string code =
            index < 26 ? fmt::format("38;5;{}", colours.at(index % colours.size())) : "2";
        if (code != current) out += fmt::format("\x1b[0;{}m", code);
        current = code;
        out += letter;
    }
    return out + "\x1b[0m";
}

std::vector<std::size_t> widths_of(const doc::Table& table) {
    std::vector<std::size_t> widths(table.columns.size());
    for (const auto& row : table.rows) {
        for (std::size_t column = 0; column < row.size() && !row[column].spans; ++column) {
            widths.at(column) = std::max(widths.at(column), display_width(printable(row[column].text)));
        }
    }
    for (std::size_t column = 0; column < widths.size(); ++column) {
        if (widths[column] > 0) {
            widths[column] = std::max(widths[column], display_width(printable(table.columns[column].title)));
        }
    }
    return widths;
}

/// Takes every other letter, or all of the text, from the columns that give way so.
void narrow(doc::Table& table, doc::Fit fit, bool halve) {
    for (auto& row : table.rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (table.columns[column].fit != fit ||
                (fit == doc::Fit::thin && row[column].tone != Tone::letters)) {
                continue;
            }
            std::string rest;
            for (std::size_t at = 0; halve && at < row[column].text.size(); at += 2) {
                rest += row[column].text[at];
            }
            row[column].text = rest;
        }
    }
}

/// A command in backticks is one word, so that it can be copied whole.
std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    std::size_t start = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (const std::size_t close = text[at] == '`' ? text.find('`', at + 1) : std::string_view::npos;
            close != std::string_view::npos) {
            at = close;
        } else if (text[at] == ' ') {
            words.push_back(text.substr(start, at - start));
            start = at + 1;
        }
    }
    words.push_back(text.substr(start));
    return words;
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
        if (paragraph.wraps) {
            prose(paragraph.text, paragraph.tone, "");
        } else {
            out_ += painted(printable(paragraph.text), paragraph.tone) + '\n';
        }
    }

    void operator()(const doc::List& list) {
        if (!list.attached) gap();
        for (const doc::Text& item : list.items) prose(item.text, item.tone, "- ");
    }

    void operator()(doc::Table table) {
        if (!table.attached) gap();
        for (const auto& [fit, halve] :
             {std::pair{doc::Fit::thin, true}, {doc::Fit::drop, false}, {doc::Fit::thin, false}}) {
            if (width_of(table) > style_.width) narrow(table, fit, halve);
        }
        write_table(table);
    }

    void operator()(const doc::Plots& /*picture*/) {}
    void operator()(const doc::HeatMap& /*picture*/) {}
    void operator()(const doc::DiskPicture& /*picture*/) {}

    std::string take() { return std::move(out_); }

private:
    void gap() {
        if (!out_.empty()) out_ += '\n';
    }

    [[nodiscard]] std::string painted(const std::string& text, Tone tone) const {
        if (!style_.colour || tone == Tone::plain || trimmed(text).empty()) return text;
        if (tone == Tone::letters) return painted_letters(text);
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
        for (const std::string_view word : words_of(text)) {
            const std::size_t word_width = display_width(word);
            if (!line.empty() && width + 1 + word_width > std::min(style_.width, style_.prose_width)) flush();
            if (!line.empty()) {
                line += ' ';
                ++width;
            }
            line += word;
            width += word_width;
        }
        flush();
    }

    void write_table(const doc::Table& table) {
        const std::vector<std::size_t> widths = widths_of(table);
        std::vector<doc::Text> titles;
        for (const doc::Column& column : table.columns) {
            titles.push_back({.text = column.title, .tone = Tone::faint});
        }
        write_row(titles, table.columns, widths);
        for (const auto& row : table.rows) write_row(row, table.columns, widths);
    }

    void write_row(const std::vector<doc::Text>& row, const std::vector<doc::Column>& columns,
                   const std::vector<std::size_t>& widths) {
        if (!row.empty() && row.front().spans) {
            prose(row.front().text, row.front().tone, "");
            return;
        }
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

std::size_t width_of(const doc::Table& table) {
    std::size_t width = 0;
    for (const std::size_t column : widths_of(table)) width += column > 0 ? column + (width > 0 ? 2 : 0) : 0;
    return width;
}

std::string write_text(const doc::Document& document, const TextStyle& style) {
    TextWriter writer(style);
    for (const doc::Block& block : document) std::visit(writer, block);
    return writer.take();
}

std::size_t lines_of(const doc::Document& document, std::size_t width) {
    return static_cast<std::size_t>(std::ranges::count(write_text(document, {.width = width}), '\n'));
}

}  // namespace fsshare
