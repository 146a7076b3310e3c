#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/os/file.hpp"

namespace fsshare {

[[nodiscard]] std::optional<std::string> obstacle_to_mounting(const std::string& type);

/// Mounts a file system in a namespace of its own that no process is in, and returns a handle for
/// `open_entry`. The kernel unmounts it when that handle and all files in it are closed. Throws SystemError.
[[nodiscard]] File mount_privately(const std::string& type, const std::string& device,
                                   const std::vector<std::string>& options);

}  // namespace fsshare
