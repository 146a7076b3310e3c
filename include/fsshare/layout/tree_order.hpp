#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// Works out in which order a depth-first walk meets the files, from directories that were listed in any
/// order. Each entry of each directory gets a slot in both orders. `number` then turns slots into positions.
class TreeOrder {
public:
    /// The first slots stand for the paths that were asked for, in their order.
    explicit TreeOrder(std::uint32_t roots) : roots_(roots), slots_(roots) {}

    /// `inodes` are those of a directory's entries, as it lists them; `own` is the directory's slot in its
    /// parent. Returns the slot of each entry. Threads may call it at once.
    [[nodiscard]] std::vector<Position> add_directory(Position own, std::span<const std::uint64_t> inodes);

    /// For a caller that ranks the entries itself: an entry's slot is the result plus its rank.
    [[nodiscard]] std::uint32_t add_slots(Position own, std::uint32_t count);

    /// Replaces the slot in each file's `position`.
    void number(std::span<FileLayout> files) const;

private:
    struct Directory {
        Position own;
        std::uint32_t first;
        std::uint32_t count;
    };

    [[nodiscard]] std::vector<std::uint32_t> numbers_by(std::uint32_t Position::* order) const;

    std::uint32_t roots_;
    std::uint32_t slots_;
    std::vector<Directory> directories_;
    std::mutex mutex_;
};

}  // namespace fsshare
