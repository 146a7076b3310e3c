#include <cctype>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/render/writers.hpp"
#include "used_columns.hpp"

namespace fsshare {
namespace {

bool in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

bool is_markup(std::string_view text, std::size_t at) {
    const char letter = text[at];
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + 1);
    // An underscore within a word is no emphasis, and keys are full of them.
    if (letter == '_') {
        return before.empty() || after.empty() || !in_word(before.back()) || !in_word(after.front());
    }
    if (std::string_view("\\`*[]<>|~&#$@").find(letter) != std::string_view::npos) return true;
    if (letter == '-' || letter == '+' || letter == '=') return at == 0;
    // Links that need no brackets, and emoji.
    if (letter == ':') return !after.empty() && after.front() != ' ';
    if (letter == '.' && lower_case(before.substr(at - std::min<std::size_t>(at, 3))) == "www") return true;
    const bool numbers_a_list = at > 0 && at < 10 &&
                                before.find_first_not_of("0123456789") == std::string_view::npos &&
                                (after.empty() || after.front() == ' ');
    return (letter == '.' || letter == ')') && numbers_a_list;
}

std::string as_text(std::string_view raw) {
    const std::string text = printable(trimmed(raw));
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (is_markup(text, at)) out += '\\';
        out += text[at];
    }
    return out;
}

std::string cell_of(const doc::Text& cell) {
    const bool is_picture =
        cell.tone == doc::Tone::letters && std::ranges::all_of(cell.text, [](char letter) {
            return in_word(letter) || letter == '.' || letter == '#';
        });
    if (trimmed(cell.text).empty()) return "";
    if (is_picture) return "`" + cell.text + "`";
    const bool bold = cell.tone == doc::Tone::bad || cell.tone == doc::Tone::good || cell.spans;
    return bold ? "**" + as_text(cell.text) + "**" : as_text(cell.text);
}

std::string markdown_of(const doc::Table& table) {
    const std::vector<std::size_t> columns = used_columns(table);
    if (columns.empty()) return "";
    const auto line = [&columns](const auto& text_at) {
        std::string out = "|";
        for (const std::size_t column : columns) out += " " + text_at(column) + " |";
        return out + "\n";
    };
    std::string out = line([&](std::size_t column) { return as_text(table.columns[column].title); });
    out += line([&](std::size_t column) {
        return std::string(table.columns[column].align == doc::Align::left ? "---" : "--:");
    });
    for (const auto& row : table.rows) {
        if (!is_blank(row)) {
            out +=
                line([&row](std::size_t column) { return column < row.size() ? cell_of(row[column]) : ""; });
        }
    }
    return out;
}

std::string markdown_of(const doc::Block& block, bool first) {
    if (const auto* heading = std::get_if<doc::Heading>(&block)) {
        return (first ? "# " : "## ") + as_text(heading->text) + "\n";
    }
    if (const auto* paragraph = std::get_if<doc::Paragraph>(&block)) return as_text(paragraph->text) + "\n";
    if (const auto* table = std::get_if<doc::Table>(&block)) return markdown_of(*table);
    std::string out;
    if (const auto* list = std::get_if<doc::List>(&block)) {
        for (const doc::Text& item : list->items) out += "- " + as_text(item.text) + "\n";
    }
    return out;
}

}  // namespace

std::string write_markdown(const doc::Document& document, bool continues) {
    std::string out;
    for (const doc::Block& block : document) {
        const bool first = out.empty() && !continues;
        if (const std::string text = markdown_of(block, first); !text.empty()) {
            out += (first ? "" : "\n") + text;
        }
    }
    return out;
}

}  // namespace fsshare
