#include "fsshare/layout/disk_map.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "fsshare/base/random.hpp"

namespace fsshare {
namespace {

constexpr std::uint64_t map_width = 64;
constexpr std::uint64_t max_map_rows = 16;
constexpr std::uint64_t strip_width = 24;

/// The bytes in a cell, by letter; the last is for all files without one.
using Shares = std::array<std::uint64_t, map_letters + 1>;

char character_of(const Shares& shares, std::uint64_t cell) {
    const std::uint64_t lettered = std::accumulate(shares.begin(), shares.end() - 1, std::uint64_t{0});
    if (lettered == 0) return shares.back() > 0 ? map_other_files : map_nothing;
    const auto* const largest = std::max_element(shares.begin(), shares.end() - 1);
    if (static_cast<double>(*largest) >= 0.75 * static_cast<double>(lettered + shares.back())) {
        return static_cast<char>('A' + (largest - shares.begin()));
    }
    // Always taking the largest would show finely interleaved files as one.
    std::uint64_t drawn = (Seed(1) / cell).below(lettered);
    std::size_t letter = 0;
    while (drawn >= shares.at(letter)) drawn -= shares.at(letter++);
    return static_cast<char>('a' + letter);
}

/// Calls `add(cell, bytes)` for each cell that the range touches.
template <typename Add>
void spread(Bytes start, Bytes end, Bytes cell_size, const Add& add) {
    while (start < end) {
        const std::uint64_t cell = start.count / cell_size.count;
        const Bytes stop = std::min(end, cell_size * (cell + 1));
        add(cell, (stop - start).count);
        start = stop;
    }
}

bool fits(std::span<const Piece> pieces, Bytes row_size, std::uint64_t most_rows) {
    std::uint64_t rows = 0;
    std::uint64_t next_row = 0;
    for (const Piece& piece : pieces) {
        const std::uint64_t end_row = units_covering(piece.end(), row_size);
        if (end_row <= next_row) continue;
        rows += end_row - std::max(next_row, piece.start.count / row_size.count);
        next_row = end_row;
        if (rows > most_rows) return false;
    }
    return true;
}

}  // namespace

Bytes finest_cell(std::span<const Piece> pieces, Bytes block, std::uint64_t width, std::uint64_t most_rows) {
    while (!fits(pieces, block * width, most_rows)) block = block * 2;
    return block;
}

Raster draw_raster(std::span<const Piece> pieces, Bytes cell) {
    Raster raster;
    std::map<std::uint64_t, std::uint64_t> filled;
    std::uint64_t draws = 0;
    for (const Piece& piece : pieces) {
        spread(piece.start, piece.end(), cell, [&](std::uint64_t place, std::uint64_t bytes) {
            const std::uint64_t so_far = filled[place] += bytes;
            if ((Seed(1) / draws++).below(so_far) < bytes) {
                raster[place / raster_width].at(place % raster_width) = piece.file;
            }
        });
    }
    return raster;
}

DiskMap draw_map(std::span<const Piece> pieces, std::span<const std::uint32_t> lettered, Bytes block) {
    DiskMap map{.cell = finest_cell(pieces, block, map_width, max_map_rows), .rows = {}};

    std::map<std::uint64_t, std::array<Shares, map_width>> rows;
    for (const Piece& piece : pieces) {
        const auto found = std::ranges::find(lettered, piece.file);
        const std::size_t letter =
            found != lettered.end() ? static_cast<std::size_t>(found - lettered.begin()) : map_letters;
        spread(piece.start, piece.end(), map.cell, [&](std::uint64_t cell, std::uint64_t bytes) {
            rows[cell / map_width].at(cell % map_width).at(letter) += bytes;
        });
    }
    for (const auto& [number, cells] : rows) {
        std::string text;
        for (const Shares& shares : cells) text += character_of(shares, number * map_width + text.size());
        map.rows.push_back({.start = map.cell * map_width * number, .cells = text});
    }
    return map;
}

std::string draw_strip(std::span<const Piece> pieces) {
    Bytes total;
    for (const Piece& piece : pieces) total += piece.length;
    if (total == Bytes{0}) return "";

    std::array<Shares, strip_width> cells{};
    const Bytes cell_size{units_covering(total, {strip_width})};
    Bytes at;
    for (const Piece& piece : pieces) {
        spread(at, at + piece.length, cell_size, [&](std::uint64_t cell, std::uint64_t bytes) {
            cells.at(cell).at(piece.file % map_letters) += bytes;
        });
        at += piece.length;
    }
    std::string text;
    for (const Shares& shares : cells) text += character_of(shares, text.size());
    return text;
}

}  // namespace fsshare
