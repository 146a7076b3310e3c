#pragma once

#include <algorithm>

#include "fsshare/render/document.hpp"

namespace fsshare {

/// The columns that have something in any row.
inline std::vector<std::size_t> used_columns(const doc::Table& table) {
    std::vector<std::size_t> used;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto fills = [column](const auto& row) {
            return column < row.size() && !row[column].text.empty();
        };
        if (std::ranges::any_of(table.rows, fills)) used.push_back(column);
    }
    return used;
}

inline bool is_blank(const std::vector<doc::Text>& row) {
    return std::ranges::all_of(row, [](const doc::Text& text) { return text.text.empty(); });
}

}  // namespace fsshare
