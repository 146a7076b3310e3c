#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/base/note.hpp"
#include "fsshare/layout/extent.hpp"
#include "fsshare/layout/histogram.hpp"

namespace fsshare {

struct FreeSpace {
    Bytes bytes;
    std::uint64_t runs = 0;
    Bytes largest;
    SizeHistogram histogram;

    void add_run(Bytes length);
};

/// What a file system's addresses are good for.
enum class Addresses : std::uint8_t {
    /// Offsets on one device.
    physical,
    /// They give an order, but no distances: btrfs.
    logical,
    /// Each file may be on another device, as in an overlay's layers, so they compare within a file only.
    per_file,
};

/// One file system. Addresses of different volumes are never mixed.
struct Volume {
    /// The mount point, or the image.
    std::string name;
    std::string type;
    Bytes block{4096};
    Addresses addresses = Addresses::physical;
    std::optional<bool> rotational = {};
    std::optional<FreeSpace> free_space = {};
};

/// Its path and extents live in an arena of the layout.
struct FileLayout {
    std::string_view path;
    /// In the order of the file.
    std::span<const Extent> extents;
    Bytes size;
    std::uint32_t volume = 0;
    /// False if the file system does not tell where the file is.
    bool mapped = true;
};

/// Holds the paths and extents of millions of files without an allocation for each. For one thread.
class Arena {
public:
    Arena();
    Arena(Arena&& other) noexcept;
    Arena& operator=(Arena&& other) noexcept;
    ~Arena();

    [[nodiscard]] std::string_view keep(std::string_view text);
    [[nodiscard]] std::span<const Extent> keep(std::span<const Extent> extents);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

struct Skipped {
    std::string path;
    std::string reason;
};

/// Where files lie, whichever source told.
struct Layout {
    /// `fiemap` or `ext2fs`.
    std::string source;
    /// The paths that were asked for.
    std::vector<std::string> roots = {};
    std::vector<Volume> volumes = {};
    /// Sorted by path. A file with several names is here once, under the first.
    std::vector<FileLayout> files = {};
    std::vector<Skipped> skipped = {};
    std::vector<Note> warnings = {};
    std::vector<Arena> arenas = {};
};

void sort_by_path(std::vector<FileLayout>& files);

}  // namespace fsshare
