#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fsshare/base/note.hpp"
#include "fsshare/host/disk_cache.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/speed_change.hpp"
#include "fsshare/layout/extent.hpp"
#include "fsshare/layout/hindrance.hpp"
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
    Hindrance hindrance = Hindrance::unmovable;
    /// What new files may take. Reserves count as free space, but not here.
    std::optional<Bytes> available = {};
    /// A copy's files would lie at multiples of it. On XFS, an extent size hint. On a mounted ext, where no
    /// call tells of bigalloc's clusters, the largest power of two that divides the space of all it scanned.
    std::optional<Bytes> space_unit = {};

    [[nodiscard]] const FileSystemType& kind() const { return type_named(type); }
    /// True if that is unknown.
    [[nodiscard]] bool has_room_for(Bytes size) const;
};

/// A number for each of the two orders in which a directory's entries can be read, besides by name.
struct Position {
    std::uint32_t listed = 0;
    std::uint32_t by_inode = 0;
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
    /// Any of `Trait`.
    std::uint8_t traits = 0;
    /// Rises in the order in which a walk of the whole tree meets the files.
    Position position = {};

    enum Trait : std::uint8_t {
        /// It has other names, inside the scan or not.
        hard_linked = 1,
        /// The kernel will not move it: it has no extent tree, journals its data, or is marked so.
        immovable = 2,
        /// Immutable, append-only, or under fs-verity.
        locked = 4,
        /// btrfs overwrites it in place.
        no_cow = 8,
        /// By its directory's policy, with fscrypt.
        encrypted = 16,
        /// On a read-only mount or btrfs snapshot.
        read_only = 32,
    };

    [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
};

/// As snapshots call them.
inline constexpr std::array<std::pair<FileLayout::Trait, const char*>, 6> trait_names{
    {{FileLayout::hard_linked, "hard_linked"},
     {FileLayout::immovable, "immovable"},
     {FileLayout::locked, "locked"},
     {FileLayout::no_cow, "no_cow"},
     {FileLayout::encrypted, "encrypted"},
     {FileLayout::read_only, "read_only"}}};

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

/// A directory on XFS that is a root, or whose extent size hint is not its parent's.
struct HintChange {
    std::string path;
    std::optional<Bytes> above;
    std::optional<Bytes> inside;
};

/// Reading files as they lie, against reading a fresh copy.
struct MeasuredCost {
    std::optional<double> ratio = {};
    std::optional<double> low = {};
    std::optional<double> high = {};
    std::string verdict = {};
    /// What was read in a trial, and whether that is only a sample of the files.
    std::uint64_t files = 0;
    Bytes bytes = {};
    bool sampled = false;
    std::uint64_t rounds = 0;
    /// Of a trial, as geometric means.
    Seconds as_they_lie = {};
    Seconds as_a_copy = {};
    std::vector<std::string> flags = {};
    DiskCache disk_cache = {};
    std::vector<SpeedChange> speed_changes = {};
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
    /// The files have their positions and traits, which snapshots of the first release lack.
    bool knows_the_tree = false;
    /// `--exclude` left something out.
    bool has_exclusions = false;
    /// Its patterns, unless a snapshot does not tell them all.
    std::vector<std::string> exclusions = {};
    /// A root is the top of a mount.
    bool has_mount_point = false;
    /// The mounts inside the trees, and the btrfs subvolumes in them or at their roots. Sorted.
    std::vector<std::string> boundaries = {};
    /// Those below the roots that have an fscrypt policy. Sorted.
    std::vector<std::string> encrypted_directories = {};
    /// Sorted by path. They give the `space_unit` of any part of the trees.
    std::vector<HintChange> hint_changes = {};
    /// Files that were not asked for, but lie next to pieces of those that were. They are in no figure.
    std::vector<FileLayout> surroundings = {};
    std::optional<MeasuredCost> measured = {};

    /// Null if none of `files` has this path.
    [[nodiscard]] const FileLayout* find_file(std::string_view path) const;

    /// The surroundings are numbered after the files.
    [[nodiscard]] const FileLayout& file_at(std::size_t index) const {
        return index < files.size() ? files[index] : surroundings[index - files.size()];
    }
};

void sort_by_path(std::vector<FileLayout>& files);

/// The part of a path before its last name; `.` if it has none.
[[nodiscard]] std::string_view directory_of(std::string_view path);
/// `a/b` for `a/b/`; the root keeps its slash.
[[nodiscard]] std::string_view without_last_slash(std::string_view path);

/// Deeper directories are listed as skipped. Every file repeats its whole path, so their size would grow with
/// the square of the depth.
constexpr std::size_t deepest_directory = 1000;
[[nodiscard]] std::string too_deep_reason();

}  // namespace fsshare
