#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/layout/layout.hpp"
#include "fsshare/layout/selection.hpp"

// The two sources of layouts.

namespace fsshare {

struct ScanOptions {
    /// Places dirty data before looking.
    bool sync = false;
    bool free_space = true;
    Exclusions exclusions = {};
    /// Lends its memory for the paths and extents that have not changed, so it must outlive the result.
    const Layout* earlier = nullptr;
};

/// Files and whole trees, by FIEMAP. It stays on each path's mount and follows no link. What cannot be read
/// is listed as skipped.
[[nodiscard]] Layout scan_paths(const std::vector<std::string>& paths, const ScanOptions& options);

/// An ext2, ext3 or ext4 image or unmounted device, by libext2fs and read-only. Throws InputError if it
/// cannot be analysed at all.
[[nodiscard]] Layout scan_image(const std::string& path, std::optional<int> partition,
                                const Exclusions& exclusions = {});

}  // namespace fsshare
