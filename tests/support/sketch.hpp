#pragma once

#include <string>
#include <vector>

#include "fsshare/layout/measures.hpp"

namespace fsshare::test {

constexpr Bytes fs_block = 4_KiB;

using Extents = std::vector<Extent>;

/// In blocks.
inline Extent at(std::uint64_t logical, std::uint64_t physical, std::uint64_t length,
                 std::uint8_t flags = 0) {
    return {.logical = fs_block * logical,
            .physical = fs_block * physical,
            .length = fs_block * length,
            .flags = flags};
}

struct Sketch {
    explicit Sketch(const std::string& root = "d") {
        layout.roots = {root};
        layout.volumes.push_back({.name = "/mnt", .type = "ext4", .hindrance = Hindrance::none});
        layout.arenas.emplace_back();
    }

    /// Files must come in the order of their paths. Without a size, one ends with its last extent.
    Sketch& add(const std::string& path, const Extents& extents, std::optional<Bytes> size = {},
                std::uint32_t volume = 0) {
        Arena& arena = layout.arenas.front();
        layout.files.push_back(
            {.path = arena.keep(path),
             .extents = arena.keep(extents),
             .size = size.value_or(extents.empty() ? Bytes{0} : extents.back().logical_end()),
             .volume = volume});
        return *this;
    }

    [[nodiscard]] FileMeasures first() const { return measure(layout, layout.files.front(), {}); }

    Layout layout{.source = "fiemap"};
};

}  // namespace fsshare::test
