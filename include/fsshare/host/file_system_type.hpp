#pragma once

#include <cstdint>
#include <string_view>

#include "fsshare/host/host.hpp"

namespace fsshare {

class File;

/// Who fetches a file's data, and so what the kernel's counters can say about it.
enum class Fetcher : std::uint8_t {
    /// This kernel, from a block device or from memory.
    kernel,
    /// A FUSE daemon, whose I/O is counted as its own.
    daemon,
    /// Another machine, or the host of this one, with a cache of its own.
    server,
    /// ZFS, whose cache `mincore` cannot see, and whose hits count as read from storage.
    zfs,
    unknown
};

/// Each has its own calls, tools and options.
enum class Family : std::uint8_t { ext, xfs, btrfs, other };

/// What one type of file system is like.
struct FileSystemType {
    enum Trait : std::uint16_t {
        /// It places data only when it writes it back.
        delays_allocation = 1U << 0U,
        /// A flush takes a few blocks of a journal.
        flushes_cheaply = 1U << 1U,
        /// Overwritten data goes to a new place.
        moves_what_is_written = 1U << 2U,
        /// A remount changes its options; elsewhere that may succeed and change nothing.
        yields_to_remount = 1U << 3U,
        /// It lists a directory by a hash of the names.
        lists_by_hash = 1U << 4U,
        has_extent_hints = 1U << 5U,
        has_subvolumes = 1U << 6U,
        /// Its addresses give an order, but no distances.
        has_logical_addresses = 1U << 7U,
        /// Each file may be on another device.
        has_layers = 1U << 8U,
    };

    /// As the mount table has it.
    std::string_view name;
    /// Of statfs, where an open file is all that there is to go by.
    std::uint32_t magic = 0;
    Fetcher fetcher = Fetcher::unknown;
    Family family = Family::other;
    unsigned traits = 0;
    /// The package with its mkfs, if fsshare can make it.
    std::string_view package = {};
    /// From this version of Linux on, a flush costs the same for a file without a name. Null for none.
    const char* flushes_unnamed_files_since = nullptr;

    [[nodiscard]] bool is(Trait trait) const { return (traits & trait) != 0; }
};

// For a type that is not known, each gives one without traits.
[[nodiscard]] const FileSystemType& type_named(std::string_view name);
/// On an overlay, that of its upper layer. ext2 and ext3 count as ext4.
[[nodiscard]] const FileSystemType& type_of_storage(const File& file);

/// From what a result stores, so that it serves for old ones too.
[[nodiscard]] Fetcher fetcher_on(const Host& host);

[[nodiscard]] bool is_kernel_before(const char* version);

}  // namespace fsshare
