#include "fsshare/report/grid.hpp"

#include <algorithm>

#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

constexpr std::size_t max_grid_columns = 6;

}  // namespace

std::optional<Grid> grid_of(const TableReport& table) {
    Grid grid;
    for (const Field& field : table.cells.front().parameters) {
        if (is_block_size(table.keys, field.name)) grid.across_key = field.name;
    }
    std::map<std::string, std::size_t> rows;
    for (const CellReport& cell : table.cells) {
        const Value* across = cell.parameters.find(grid.across_key);
        if (across == nullptr || grid.across.size() > max_grid_columns) return std::nullopt;
        Fields down;
        for (const Field& field : cell.parameters) {
            if (field.name != grid.across_key) down.set(field.name, field.value);
        }
        const auto [row, is_new] = rows.try_emplace(to_text(down), grid.down.size());
        if (is_new) grid.down.push_back(down);
        const auto column =
            static_cast<std::size_t>(std::ranges::find(grid.across, *across) - grid.across.begin());
        if (column == grid.across.size()) grid.across.push_back(*across);
        grid.cells[{row->second, column}] = &cell;
    }
    if (grid.down.size() < 2 || grid.across.size() < 2 || grid.across.size() > max_grid_columns) {
        return std::nullopt;
    }
    return grid;
}

doc::Table draw(const Grid& grid, std::initializer_list<doc::Text (*)(const CellReport&)> lines) {
    doc::Table table{.columns = parameter_columns(grid.down.front()), .rows = {}};
    const std::size_t parameters = table.columns.size();
    for (const Value& value : grid.across) {
        table.columns.push_back({.title = to_text(value), .align = doc::Align::left, .fit = doc::Fit::thin});
    }
    for (std::size_t row = 0; row < grid.down.size(); ++row) {
        std::vector<doc::Text> texts = parameter_texts(grid.down[row]);
        for (const auto line : lines) {
            texts.resize(parameters);
            for (std::size_t column = 0; column < grid.across.size(); ++column) {
                const auto cell = grid.cells.find({row, column});
                texts.push_back(cell != grid.cells.end() ? line(*cell->second) : doc::Text{});
            }
            table.rows.push_back(std::move(texts));
            texts.clear();
        }
    }
    return table;
}

}  // namespace fsshare
