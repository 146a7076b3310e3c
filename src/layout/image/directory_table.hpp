#pragma once

#include <atomic>
#include <mutex>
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

/// The entries of every directory. Helpers read ahead, and the caller reads those that they have not reached.
class DirectoryTable {
public:
    DirectoryTable(Readers& readers, InodeTable& inodes);

    /// Once for each directory.
    [[nodiscard]] Directory take(const Inode& directory);

private:
    struct Slot {
        std::mutex mutex;
        bool is_read = false;
        Directory directory;
    };

    void read(std::size_t index, const FileSystem& file_system);

    const FileSystem& file_system_;
    InodeTable& inodes_;
    std::vector<ext2_ino_t> numbers_;
    std::vector<Slot> slots_;
    std::atomic<std::size_t> next_{0};
    /// Last, so that they end before what they use. What one fails to read, the caller reads again.
    std::vector<std::future<void>> helpers_;
};

}  // namespace fsshare::image
