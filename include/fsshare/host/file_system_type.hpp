#pragma once

#include <cstdint>

#include "fsshare/host/host.hpp"

namespace fsshare {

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

/// From what a result stores, so that it serves for old ones too.
[[nodiscard]] Fetcher fetcher_on(const Host& host);

}  // namespace fsshare
