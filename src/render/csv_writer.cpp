#include <fmt/format.h>

#include <cmath>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/render/writers.hpp"

namespace fsshare {
namespace {

constexpr std::size_t flush_size = 1U << 16U;

std::string text_field(const std::string& raw) {
    std::string text = printable(raw);
    // A spreadsheet would run it; the apostrophe is its own mark for text.
    if (trimmed(text).find_first_of("=+-@") == 0) text.insert(0, "'");
    // Some locales split at semicolons.
    if (text.find_first_of(",;\"") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

std::string field_of(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return text_field(*text);
    if (const auto* size = std::get_if<Bytes>(&value)) return fmt::to_string(size->count);
    if (const auto* share = std::get_if<Share>(&value)) return field_of(share->part);
    if (const auto* real = std::get_if<double>(&value)) {
        return std::isfinite(*real) ? fmt::format("{:.12g}", *real) : "";
    }
    return std::holds_alternative<std::monostate>(value) ? "" : to_text(value);
}

}  // namespace

void write_csv(const doc::Records& records, const std::function<void(std::string_view)>& sink) {
    std::string buffer;
    const auto add = [&](const doc::Records::Row& row) {
        for (std::size_t column = 0; column < records.columns.size(); ++column) {
            if (column < row.size()) buffer += field_of(row[column]);
            buffer += column + 1 < records.columns.size() ? ',' : '\n';
        }
        if (buffer.size() < flush_size) return;
        sink(buffer);
        buffer.clear();
    };
    add({records.columns.begin(), records.columns.end()});
    records.rows(add);
    sink(buffer);
}

}  // namespace fsshare
