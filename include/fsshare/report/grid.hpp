#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// The cells of a table, placed by the key that runs across and by all the others.
struct Grid {
    std::string across_key;
    std::vector<Value> across;
    std::vector<Fields> down;
    std::map<std::pair<std::size_t, std::size_t>, const CellReport*> cells;
};

/// Nothing unless a block size is swept along with other keys, and over few enough values to fit a line.
[[nodiscard]] std::optional<Grid> grid_of(const TableReport& table);
/// Each cell takes one line for each of `lines`.
[[nodiscard]] doc::Table draw(const Grid& grid,
                              std::initializer_list<doc::Text (*)(const CellReport&)> lines);

}  // namespace fsshare
