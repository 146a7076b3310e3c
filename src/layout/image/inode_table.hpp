#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "file_system.hpp"

namespace fsshare::image {

struct Inode {
    enum class Kind : std::uint8_t { file, directory, encrypted_directory, other, damaged };

    ext2_ino_t number = 0;
    Kind kind = Kind::file;
    /// A directory entry has led here.
    bool named = false;
    Bytes size = {};
    std::span<const Extent> extents = {};
    std::string_view damage = {};

    [[nodiscard]] bool is_directory() const {
        return kind == Kind::directory || kind == Kind::encrypted_directory;
    }
};

/// The inodes that are in use, with the extents of the regular files.
class InodeTable {
public:
    /// Reads the tables on several threads, each with a handle of its own.
    /// Throws Damage if one is unreadable.
    InodeTable(const Location& location, const FileSystem& file_system, std::vector<Arena>& arenas);

    /// Null for an inode that is not in use.
    [[nodiscard]] Inode* find(ext2_ino_t number);

    /// By block group, and then by number.
    [[nodiscard]] const std::vector<std::vector<Inode>>& groups() const { return groups_; }

private:
    std::uint32_t per_group_;
    std::vector<std::vector<Inode>> groups_;
};

}  // namespace fsshare::image
