#pragma once

#include <optional>

#include "file_system.hpp"

namespace fsshare::image {

/// The kernel lists a directory by the hashes of its names if it has an index, or is small enough to get one.
class NameHash {
public:
    NameHash(ext2_filsys file_system, const ext2_inode& directory);

    /// An index names its own hash, in the directory's first block.
    void see_first_block(const char* block);

    /// What the kernel sorts the entry by. Nothing if it lists the entries as they are stored.
    [[nodiscard]] std::optional<std::uint64_t> of(const ext2_dir_entry& entry) const;

private:
    ext2_filsys file_system_;
    std::uint32_t flags_;
    std::optional<int> version_;
};

}  // namespace fsshare::image
