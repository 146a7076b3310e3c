#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fsshare/os/file.hpp"
#include "sample_reading.hpp"

namespace fsshare {

constexpr int unnamed_file = O_TMPFILE | O_EXCL | O_RDWR;

struct CopyOptions {
    /// How much is copied past a stretch that is cut.
    Bytes reach;
    /// XFS reserves space behind a growing file, and takes it back at close only if the file has a name.
    /// Without delayed allocation, a length that is known early would place it better than a real copy.
    bool sets_length_first = false;
};

/// The space that `write_copy` would take. It finds out what a new file gets in each of their directories.
[[nodiscard]] Bytes space_of_copy(const OpenSample& sample, const File& directory,
                                  const CopyOptions& options);

/// One unnamed file for each of the sample's, open for reading, and on the disk where a copy made in that
/// order would be. `directory` takes those whose own cannot be written.
[[nodiscard]] std::vector<File> write_copy(const OpenSample& sample, const File& directory,
                                           const CopyOptions& options);

}  // namespace fsshare
