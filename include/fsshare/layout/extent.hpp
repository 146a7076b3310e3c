#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// A stretch of a file that is in one place on the disk.
struct Extent {
    enum Flag : std::uint8_t {
        /// Allocated, but never written.
        unwritten = 1,
        shared = 2,
        /// Kept inside the metadata, without an address of its own.
        inline_data = 4,
        /// Compressed: the length is the logical one, so the end on disk is unknown.
        encoded = 8,
        /// Still waiting in memory for an address.
        unplaced = 16,
    };

    Bytes logical;
    /// 0 without an address.
    Bytes physical;
    Bytes length;
    std::uint8_t flags = 0;

    [[nodiscard]] bool has(unsigned any_of) const { return (flags & any_of) != 0; }
    [[nodiscard]] bool has_address() const { return !has(inline_data | unplaced); }
    [[nodiscard]] Bytes logical_end() const { return logical + length; }
    [[nodiscard]] Bytes physical_end() const { return physical + length; }
    [[nodiscard]] bool may_end_at(Bytes address) const {
        return address == physical_end() || (has(encoded) && address >= physical && address < physical_end());
    }

    friend bool operator==(const Extent&, const Extent&) = default;
};

struct FlagName {
    Extent::Flag flag;
    std::string_view name;
};

constexpr std::array<FlagName, 5> flag_names{{{Extent::unwritten, "unwritten"},
                                              {Extent::shared, "shared"},
                                              {Extent::inline_data, "inline"},
                                              {Extent::encoded, "encoded"},
                                              {Extent::unplaced, "unplaced"}}};

/// Joins neighbours that are adjacent in the file and on disk and have equal flags. Raw records vary with the
/// source, and even between two looks at an unchanged file; joined ones do not.
void append_joined(std::vector<Extent>& extents, const Extent& next);

/// filefrag's rule: `next` starts no fragment if it follows `previous` directly, or lies where it would if
/// the hole between them were filled. After a compressed extent, it starts none wherever that may end.
[[nodiscard]] bool starts_fragment(const Extent& previous, const Extent& next);

}  // namespace fsshare
