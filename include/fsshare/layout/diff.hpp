#pragma once

#include <cstdint>
#include <vector>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// A file that was added, removed, or changed in size or extents. The side that lacks it is null.
struct FileChange {
    const FileLayout* before = nullptr;
    const FileLayout* after = nullptr;

    [[nodiscard]] const FileLayout& latest() const;
    [[nodiscard]] std::string_view path() const { return latest().path; }
    [[nodiscard]] const char* name() const;
};

/// In the order of the paths. If each layout has one root, files are matched by their paths below it, so a
/// tree compares with its copy or its image. A file that one side could not read has not changed.
[[nodiscard]] std::vector<FileChange> changes_between(const Layout& before, const Layout& after);

}  // namespace fsshare
