#pragma once

#include <cstdint>
#include <optional>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

class File;

/// The limit on open files that opening `count` more would need.
[[nodiscard]] std::uint64_t open_files_needed_for(std::uint64_t count);

/// Raises the soft limit on open files towards `wanted`, never the hard one. Returns the limit in force.
[[nodiscard]] std::uint64_t raise_open_file_limit(std::uint64_t wanted);

/// `ulimit -f`.
[[nodiscard]] Bytes file_size_limit();

/// What a file system offers to an ordinary user. Some cannot say.
struct Room {
    std::optional<Bytes> bytes;
    std::optional<std::uint64_t> files;
    Bytes block;
};

[[nodiscard]] Room room_in(const File& directory);

/// Memory that can be taken without swapping.
[[nodiscard]] std::optional<Bytes> available_memory();

}  // namespace fsshare
