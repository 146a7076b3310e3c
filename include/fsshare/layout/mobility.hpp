#pragma once

#include <optional>
#include <string_view>

#include "fsshare/host/host.hpp"
#include "fsshare/layout/layout.hpp"

// Finds out whether blocks can be moved, without writing anything.

namespace fsshare {

class File;

/// Of the file system that `file` is on.
[[nodiscard]] Hindrance hindrance_on(const File& file, const Mount& mount,
                                     const std::optional<Device>& device);

/// Before Linux 7.0, ext4's fast commits did not know of moved blocks.
[[nodiscard]] bool fast_commits_lose_moves();
/// That shows only once a file has been flushed.
[[nodiscard]] bool makes_fast_commits(const Device& device);

/// Those of `FileLayout::Trait` that a file's flags tell, on a file system of that type.
[[nodiscard]] unsigned traits_from_flags(int descriptor, std::string_view type);
/// Its mount or its btrfs subvolume is.
[[nodiscard]] bool is_read_only(int descriptor);

[[nodiscard]] Hindrance hindrance_for(unsigned traits, const Volume& volume);
/// No call keeps data compressed. ext4 could move reserved space, but would put at risk what is written there
/// meanwhile.
[[nodiscard]] inline bool can_move(const Extent& extent) {
    return extent.has_address() && !extent.has(Extent::encoded | Extent::unwritten);
}

}  // namespace fsshare
