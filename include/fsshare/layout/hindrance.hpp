#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fsshare {

/// Why the kernel cannot safely move a file's blocks.
enum class Hindrance : std::uint8_t {
    none,
    unmovable,
    no_extents,
    clusters,
    journalled_data,
    no_reflink,
    fast_commit,
    old_btrfs,
    no_journal,
    no_barriers,
    other_file_system,
    read_only,
    locked,
    encrypted,
    no_defrag,
};

[[nodiscard]] std::string_view name_of(Hindrance hindrance);
[[nodiscard]] std::optional<Hindrance> hindrance_named(std::string_view name);
/// A sentence about one file or several.
[[nodiscard]] std::string_view reason_for(Hindrance hindrance);
/// Whether a copy can safely take the file's place instead.
[[nodiscard]] bool yields_to_a_copy(Hindrance hindrance);
[[nodiscard]] inline bool forbids_mending(Hindrance hindrance) {
    return hindrance != Hindrance::none && !yields_to_a_copy(hindrance);
}

}  // namespace fsshare
