#include "fsshare/layout/copy_model.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace fsshare {
namespace {

/// The default of mb_stream_req.
constexpr std::uint64_t most_blocks_of_a_small_ext_file = 16;
constexpr Bytes no_limit{UINT64_MAX};

/// The sizes up to which a file system keeps new files apart from larger ones.
struct SizeClasses {
    Bytes small = no_limit;
    Bytes medium = no_limit;
    /// Every file starts as a small one, and moves on as it grows.
    bool splits_files = false;
    bool has_a_place_per_cpu = false;

    [[nodiscard]] int of(Bytes size) const { return (size > small ? 1 : 0) + (size > medium ? 1 : 0); }
};

SizeClasses size_classes_on(const Volume& volume) {
    if (volume.type == "btrfs") return {.small = 128_KiB, .medium = 8_MiB};
    if (!volume.type.starts_with("ext")) return {};
    return {.small = volume.block * most_blocks_of_a_small_ext_file,
            .splits_files = !delays_allocation(volume.type),
            .has_a_place_per_cpu = delays_allocation(volume.type)};
}

/// A copy may start each directory in a new place. XFS also returns there for that directory's later files.
std::uint64_t jumps_to_directories(const Layout& layout, std::uint64_t directories) {
    if (std::ranges::count(layout.volumes, "xfs", &Volume::type) == 0) return directories;
    std::uint64_t changes = 0;
    std::string_view last;
    for (const FileLayout& file : layout.files) {
        if (!file.extents.empty() && std::exchange(last, directory_of(file.path)) != directory_of(file.path))
            ++changes;
    }
    return changes;
}

Bytes blocks_of(const FileLayout& file, const Volume& volume) {
    Bytes length;
    for (const Extent& extent : file.extents) length += extent.length;
    return round_up(length, volume.block);
}

Bytes padded(Bytes size, const Volume& volume) {
    return round_up(size, volume.space_unit.value_or(volume.block));
}

}  // namespace

bool delays_allocation(std::string_view type) {
    return type != "ext2" && type != "ext3";
}

CopyJumps jumps_in_a_copy(const Layout& layout, std::uint64_t directories) {
    std::vector<SizeClasses> by_volume(layout.volumes.size());
    std::ranges::transform(layout.volumes, by_volume.begin(), size_classes_on);
    CopyJumps jumps{.between_files = jumps_to_directories(layout, directories)};
    const FileLayout* last = nullptr;
    for (const FileLayout& file : layout.files) {
        if (file.extents.empty() || !file.extents.front().has_address() ||
            file.extents.front().has(Extent::encoded))
            continue;
        const SizeClasses& classes = by_volume[file.volume];
        const int ends_in = classes.of(file.size);
        const int starts_in = classes.splits_files ? 0 : ends_in;
        if (starts_in != ends_in) ++jumps.inside_files;
        if (ends_in == 0 && classes.has_a_place_per_cpu) ++jumps.placed_by_cpu;
        // The jump to another directory is counted already.
        if (last != nullptr && classes.of(last->size) != starts_in &&
            directory_of(last->path) == directory_of(file.path))
            ++jumps.between_files;
        last = &file;
    }
    return jumps;
}

Bytes space_of_a_copy(const Layout& layout) {
    const std::string_view root = without_last_slash(layout.roots.front());
    Bytes space;
    std::unordered_set<std::string_view> directories;
    for (const FileLayout& file : layout.files) {
        const Volume& volume = layout.volumes[file.volume];
        for (std::string_view above = directory_of(file.path); directories.insert(above).second;
             above = directory_of(above)) {
            // An extent size hint is for the data of files only.
            space += volume.type == "xfs" ? volume.block : padded(volume.block, volume);
            if (above.size() <= root.size()) break;
        }
        space += padded(blocks_of(file, volume), volume);
    }
    return space;
}

Seconds time_over_padding(const Layout& layout, const DiskModel& model) {
    Seconds time{};
    for (const FileLayout& file : layout.files) {
        const Volume& volume = layout.volumes[file.volume];
        if (volume.space_unit <= volume.block || file.extents.empty() || !file.extents.front().has_address())
            continue;
        const Bytes size = blocks_of(file, volume);
        time += model.jump(size, padded(size, volume), volume.addresses);
    }
    return time;
}

}  // namespace fsshare
