#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "fsshare/layout/extent.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare::mend {

/// All of a file that a copy must have alike, besides its contents. Failures throw SystemError.
struct Attributes {
    std::uint32_t mode = 0;
    std::uint32_t owner = 0;
    std::uint32_t group = 0;
    Bytes size = {};
    /// Of access and of modification, each in seconds and nanoseconds.
    std::array<std::int64_t, 4> times{};
    /// Those of chattr, those of XFS, the project and the extent size hint.
    unsigned flags = 0;
    std::array<std::uint32_t, 3> extended_flags{};
    std::map<std::string, std::string> extended = {};
    /// Where it has data and reserved space, without addresses.
    std::vector<Extent> shape = {};

    friend bool operator==(const Attributes&, const Attributes&) = default;

    [[nodiscard]] static Attributes of(const File& file);

    /// What can only be given to an empty file: flags, length and reserved space.
    void prepare(const File& copy) const;
    /// What writing would take away again.
    void finish(const File& copy) const;
};

/// `trusted.*` attributes are hidden from others.
[[nodiscard]] bool sees_all_attributes(const File& own_empty_file);

}  // namespace fsshare::mend
