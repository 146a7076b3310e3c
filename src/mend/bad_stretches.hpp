#pragma once

#include <span>
#include <vector>

#include "fsshare/layout/measures.hpp"

namespace fsshare::mend {

/// A part of a file that is worth moving.
struct Range {
    std::uint32_t file = 0;
    /// Ranges with the same number belong next to each other.
    std::uint32_t stretch = 0;
    Bytes from;
    Bytes to;
};

/// The stretches inside files, and those of scattered files, whose jumps cost more than moving them is worth.
/// `order` has the files of one volume, by name, and so has the result.
[[nodiscard]] std::vector<Range> bad_stretches(const Layout& layout, std::span<const std::uint32_t> order,
                                               const DiskModel& model);

}  // namespace fsshare::mend
