#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fsshare/os/file.hpp"
#include "sample.hpp"

namespace fsshare {

/// The user's files, open for reading only, and the stretches of them that are read.
struct OpenSample {
    std::vector<File> files;
    std::vector<Stretch> stretches;
    bool is_whole = true;
    /// Of the files that could not be opened.
    std::optional<Note> omission = {};
    /// What the copies get instead of the extent size hint of their directories; 0 for none.
    std::optional<Bytes> extent_hint = {};
};

/// As cat and cp read.
constexpr Bytes call_size = 128_KiB;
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
