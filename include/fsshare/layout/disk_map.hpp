#pragma once

#include <span>
#include <string>
#include <vector>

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

/// At the finest scale that fits a screen. `lettered` lists the files that get A, B and so on.
[[nodiscard]] DiskMap draw_map(std::span<const Piece> pieces, std::span<const std::uint32_t> lettered,
                               Bytes block);

/// One short row without the gaps between the pieces. File 0 is A, and after Z the letters repeat.
[[nodiscard]] std::string draw_strip(std::span<const Piece> pieces);

}  // namespace fsshare
