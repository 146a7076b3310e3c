#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

class File;

/// How much of the file is in the page cache; unknown where it cannot be mapped.
[[nodiscard]] std::optional<Bytes> resident_bytes(const File& file);

/// Drops the file's pages from the page cache, and returns how many bytes stayed. Needs no privilege.
[[nodiscard]] std::optional<Bytes> evict(const File& file);

/// Writes `data` into an empty file while its pages are mapped. A direct write takes even those out of the
/// page cache; one that is buffered leaves them, even if it drops its pages afterwards.
[[nodiscard]] bool write_passes_through_cache(const File& file, std::span<const std::byte> data);

[[nodiscard]] bool may_drop_caches();

/// Flushes every file system, then empties the whole machine's page, dentry and inode caches.
void drop_caches();

/// The bytes that storage has delivered to this process so far.
[[nodiscard]] std::optional<Bytes> bytes_from_storage();

}  // namespace fsshare
