#pragma once

#include <span>
#include <string>
#include <vector>

#include <array>
#include <map>
#include <optional>
#include "fsshare/layout/disk_order.hpp"

// Pictures of a disk, a character to a cell. A capital is a file that has at least three quarters of the
// cell's data; a small letter is one of several that share it, drawn by their shares.

namespace fsshare {

constexpr std::size_t map_letters = 26;
constexpr char map_other_files = '#';
constexpr char map_nothing = '.';

struct DiskMap {
    struct Row {
        Bytes start;
        std::string cells;
    };

    Bytes cell;
    /// Only those that hold something.
    std::vector<Row> rows;
};

/// The smallest cell, doubling from `block`, at which no more than `most_rows` rows hold something.
[[nodiscard]] Bytes finest_cell(std::span<const Piece> pieces, Bytes block, std::uint64_t width,
                                std::uint64_t most_rows);

constexpr std::size_t raster_width = 320;
/// The rows that hold something, by number. Each cell has one of its files, drawn by their shares.
using Raster = std::map<std::uint64_t, std::array<std::optional<std::uint32_t>, raster_width>>;
[[nodiscard]] Raster draw_raster(std::span<const Piece> pieces, Bytes cell);

/// At the finest scale that fits a screen. `lettered` lists the files that get A, B and so on.
[[nodiscard]] DiskMap draw_map(std::span<const Piece> pieces, std::span<const std::uint32_t> lettered,
                               Bytes block);

/// One short row without the gaps between the pieces. File 0 is A, and after Z the letters repeat.
[[nodiscard]] std::string draw_strip(std::span<const Piece> pieces);

}  // namespace fsshare
