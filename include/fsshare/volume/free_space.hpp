#pragma once

#include <optional>

#include "fsshare/layout/layout.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {

/// As `df` counts it.
struct Fullness {
    Bytes used;
    Bytes available;

    [[nodiscard]] Bytes capacity() const { return used + available; }
    [[nodiscard]] double share() const { return used.real() / capacity().real(); }
};

[[nodiscard]] Fullness fullness_of(const File& root);

/// The runs that data can go to, also on btrfs, where that takes root. Nothing if the kernel does not tell.
[[nodiscard]] std::optional<FreeSpace> free_runs_of(const File& root);

}  // namespace fsshare
