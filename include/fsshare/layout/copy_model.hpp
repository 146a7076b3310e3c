#pragma once

#include <cstdint>
#include <string_view>

#include "fsshare/layout/measures.hpp"

namespace fsshare {

/// Whether that type of file system places a file's data only when it writes it back.
[[nodiscard]] bool delays_allocation(std::string_view type);

/// What even a fresh copy in name order has, because of where its file system puts new files.
struct CopyJumps {
    std::uint64_t between_files = 0;
    std::uint64_t inside_files = 0;
    /// The files that ext4 puts in a place of whichever CPU writes them back.
    std::uint64_t placed_by_cpu = 0;
};

/// `directories` counts those that hold files.
[[nodiscard]] CopyJumps jumps_in_a_copy(const Layout& layout, std::uint64_t directories);

/// For a layout with one root.
/// What the files have now, each rounded up to its volume's unit, and the least that their directories take.
[[nodiscard]] Bytes space_of_a_copy(const Layout& layout);
/// For passing over the rest of each file's last unit.
[[nodiscard]] Seconds time_over_padding(const Layout& layout, const DiskModel& model);

}  // namespace fsshare
