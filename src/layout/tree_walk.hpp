#pragma once

#include <sys/stat.h>

#include <compare>
#include <string>
#include <vector>

#include "fsshare/layout/layout.hpp"
#include "fsshare/layout/selection.hpp"
#include "fsshare/layout/tree_order.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {

struct FileIdentity {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;

    friend auto operator<=>(const FileIdentity&, const FileIdentity&) = default;
};

/// What one thread found. Aligned so that two threads never write to one pair of cache lines.
struct alignas(128) WalkResult {
    struct Linked {
        FileIdentity identity;
        FileLayout file;
    };

    Arena arena;
    std::vector<FileLayout> files;
    /// Files that may turn up again under another name.
    std::vector<Linked> linked;
    std::vector<Skipped> skipped;
    /// Mounts inside the tree, which were left out.
    std::vector<std::string> mounts;
    /// Of btrfs. They are walked.
    std::vector<std::string> subvolumes;
    std::vector<std::string> encrypted_directories;
    /// Below the root.
    std::vector<HintChange> hint_changes;
    /// On ext, the bitwise or of the files' and directories' counts of sectors.
    std::uint64_t sector_bits = 0;
    bool has_exclusions = false;
};

struct WalkOptions {
    bool sync = false;
    /// Several paths were given, so that any file may be met twice.
    bool overlapping = false;
    std::uint32_t volume = 0;
    /// The root's slot in `order`.
    Position slot = {};
    /// Leaves out subdirectories, and stops after this many files. For a look at the neighbours of one file.
    std::optional<std::size_t> only_files = {};
    /// The file system's, as in `ext4`.
    std::string type = {};
    /// The root's own.
    std::optional<Bytes> extent_hint = {};
    /// As in `ScanOptions`.
    const Layout* earlier = nullptr;
    const Exclusions& exclusions;
    TreeOrder& order;
};

/// The fields that a walk needs; `name` may be empty for the descriptor itself. Returns 0 or an errno value.
[[nodiscard]] int inspect(int directory, const char* name, struct statx& status);

[[nodiscard]] bool is_subvolume(const struct statx& status, std::string_view type);

/// Adds a regular file, or all those under a directory, to `results`, with a thread for each result.
void walk(const File& root, const WalkOptions& options, std::vector<WalkResult>& results);

}  // namespace fsshare
