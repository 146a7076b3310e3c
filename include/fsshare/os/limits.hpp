#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

class File;

/// Raises the soft limit on open files towards `wanted`, never the hard one. Returns the limit in force.
[[nodiscard]] std::uint64_t raise_open_file_limit(std::uint64_t wanted);

/// For a program that we start: some take long to close every descriptor that the limit allows.
void restore_open_file_limit();

/// Throws InputError unless a run can open `count` more files, and the few that every run needs.
/// `users` says what takes them, as in "4 files", and `fewer` what to use fewer of.
void require_open_files(std::uint64_t count, std::string_view users, std::string_view fewer);

/// Whether this errno says that no descriptor was to be had.
[[nodiscard]] bool is_out_of_descriptors(int error);

/// `ulimit -f`.
[[nodiscard]] Bytes file_size_limit();

/// What a file system offers to an ordinary user. Some cannot say.
struct Room {
    std::optional<Bytes> bytes;
    std::optional<std::uint64_t> files;
    Bytes block;
};

[[nodiscard]] Room room_in(const File& directory);

/// Syncs it, and waits a few seconds for so much free space: btrfs and XFS free a removed file's late. False
/// if it does not come.
bool wait_for_room(const File& directory, Bytes space);

/// Memory that can be taken without swapping.
[[nodiscard]] std::optional<Bytes> available_memory();

}  // namespace fsshare
