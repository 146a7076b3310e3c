#pragma once

#include <string>
#include <vector>

#include "inode_table.hpp"

namespace fsshare::image {

struct Directory {
    struct Entry {
        ext2_ino_t inode = 0;
        std::uint32_t name_size = 0;
        /// Among the directory's entries, as the kernel lists them and by inode.
        Position rank = {};
    };

    /// By name. A directory's ends in a slash, so that names sort as the paths below them do.
    std::vector<Entry> entries;
    /// One after another.
    std::string names;
    /// Why entries may be missing.
    errcode_t failure = 0;
};

/// The entries of every directory.
class DirectoryTable {
public:
    DirectoryTable(Readers& readers, InodeTable& inodes);

    /// Once for each directory.
    [[nodiscard]] Directory take(const Inode& directory);

private:
    std::vector<ext2_ino_t> numbers_;
    std::vector<Directory> directories_;
};

}  // namespace fsshare::image
