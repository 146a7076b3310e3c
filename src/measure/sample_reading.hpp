#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fsshare/host/host.hpp"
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

/// Leaves out the files that cannot be read without a trace. Throws InputError if those are all.
[[nodiscard]] OpenSample open_files_of(const Sample& sample);

/// How far past a cut the kernel may read ahead.
[[nodiscard]] Bytes readahead_reach(const Host& host);

/// Only around the stretches, so that the rest of a large file keeps its place in the page cache.
void evict_around(std::span<const Stretch> stretches, std::span<const File> files, Bytes reach);

/// Returns the time that it took to get over the gaps in the sample, which is no part of its own.
[[nodiscard]] Seconds read_stretches(std::span<const Stretch> stretches, std::span<const File> files,
                                     std::span<std::byte> buffer);

}  // namespace fsshare
