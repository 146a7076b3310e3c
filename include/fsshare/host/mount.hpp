#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fsshare/host/host.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {

[[nodiscard]] std::optional<Mount> find_mount(const File& file);

/// All of that type that this process sees.
[[nodiscard]] std::vector<Mount> mounts_of_type(const std::string& type);

/// Its file system is mounted whole, and nowhere else that this process sees.
[[nodiscard]] bool is_mounted_once(const File& file);

/// On an overlay, the directory that receives its writes, if that can be reached from here.
[[nodiscard]] std::optional<File> upper_layer(const File& file);

/// One of the numbers in <linux/magic.h>, or 0.
[[nodiscard]] std::uint32_t file_system_magic(const File& file);

/// The same, but on an overlay that of its upper layer, if that can be reached.
[[nodiscard]] std::uint32_t storage_magic(const File& file);

/// An ext file that maps its blocks one by one, as all do on ext2 and ext3.
[[nodiscard]] bool lacks_extents(const File& file);

[[nodiscard]] bool lives_in_memory(const File& file);

}  // namespace fsshare
