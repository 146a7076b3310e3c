#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "readers.hpp"

namespace fsshare::image {

struct Inode {
    enum class Kind : std::uint8_t { file, directory, other, damaged };

    ext2_ino_t number = 0;
    Kind kind = Kind::file;
    bool hard_linked = false;
    /// A directory entry has led here.
    bool named = false;
    Bytes size = {};
    std::span<const Extent> extents = {};
};

/// A regular file without links. Most are long gone.
struct Unlinked {
    ext2_ino_t number;
    Bytes space;
};

/// The inodes of a block group, by number.
struct InodeGroup {
    std::vector<Inode> inodes;
    std::size_t files = 0;
    std::vector<Unlinked> unlinked;
    std::map<ext2_ino_t, std::string> damage;
};

/// The inodes that are in use, with the extents of the regular files.
class InodeTable {
public:
    /// Throws Damage if a table is unreadable.
    explicit InodeTable(Readers& readers);

    /// Null for an inode that is not in use.
    [[nodiscard]] Inode* find(ext2_ino_t number);
    [[nodiscard]] const std::string& damage_of(const Inode& damaged) const;

    [[nodiscard]] std::size_t count_files() const;
    [[nodiscard]] const std::vector<InodeGroup>& groups() const { return groups_; }

    template <typename Visit>
    void for_each(const Visit& visit) {
        for (auto& group : groups_) std::ranges::for_each(group.inodes, visit);
    }

private:
    std::uint32_t per_group_;
    std::vector<InodeGroup> groups_;
};

}  // namespace fsshare::image
