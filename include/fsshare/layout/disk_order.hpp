#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// An extent as the disk sees it.
struct Piece {
    Bytes start;
    Bytes length;
    std::uint32_t file = 0;
    /// Compressed, so it may end sooner than its length says.
    bool encoded = false;

    [[nodiscard]] Bytes end() const { return start + length; }
};

/// Sorts by address, and cuts a compressed piece where the next begins.
void put_in_disk_order(std::vector<Piece>& pieces);

/// A volume's extents that have addresses, in disk order. `file` is the index in the layout.
[[nodiscard]] std::vector<Piece> pieces_on(const Layout& layout, std::uint32_t volume);
/// Adds those of the surroundings.
void add_surroundings(std::vector<Piece>& pieces, const Layout& layout, std::uint32_t volume);

/// How often the owner changes.
[[nodiscard]] std::uint64_t count_switches(std::span<const Piece> pieces);

struct Neighbour {
    std::uint32_t file = 0;
    std::uint32_t other = 0;
    /// How often a piece of the one lies next to a piece of the other.
    std::uint64_t contacts = 0;
};

/// The main neighbours of each file that is `wanted`: by file, and then with the most contacts first.
[[nodiscard]] std::vector<Neighbour> find_neighbours(std::span<const Piece> pieces,
                                                     const std::vector<bool>& wanted,
                                                     std::size_t most_each = 3);

}  // namespace fsshare
