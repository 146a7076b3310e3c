#pragma once

#include <cstdint>

#include "fsshare/layout/measures.hpp"

namespace fsshare {

class Input;

/// How a layout is judged and shown.
struct LayoutOptions {
    DiskModel model;
    /// How many of the worst files and directories are listed.
    std::uint64_t top = 10;
    bool extents = false;
    bool map = false;
    /// Directories are listed down to so many levels, with all that lies below them.
    std::optional<std::uint64_t> depth = {};
    /// The user has described the disk.
    bool seek_was_given = false;
    /// How a shell calls fsshare, for the command that mends.
    std::string program = "fsshare";
};

constexpr std::string_view layout_format = "fsshare-layout";
constexpr int layout_version = 1;

[[nodiscard]] const char* name_of(Addresses addresses);

/// A stored layout, with the options that it was first shown with.
struct Snapshot {
    Layout layout;
    LayoutOptions options;
};

/// Reads it as a stream. Only sizes and extents are trusted; all measures are computed anew.
/// Throws InputError.
[[nodiscard]] Snapshot read_snapshot(Input& input);

}  // namespace fsshare
