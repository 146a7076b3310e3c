#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <future>
#include <map>
#include <set>
#include <thread>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/layout/fiemap.hpp"
#include "fsshare/layout/mobility.hpp"
#include "fsshare/layout/reserve.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/os/limits.hpp"
#include "tree_walk.hpp"

namespace fsshare {
namespace {

constexpr unsigned max_threads = 16;
// A directory stays open while it has entries to visit, so a deep tree needs many.
constexpr std::uint64_t wanted_open_files = 65'536;
constexpr std::size_t most_directories_around = 10;
constexpr std::size_t most_files_around = 10'000;

std::optional<std::string> reason_to_skip(const struct statx& status) {
    if (S_ISREG(status.stx_mode) || S_ISDIR(status.stx_mode)) return std::nullopt;
    if (S_ISLNK(status.stx_mode)) return "A symbolic link, which is never followed; name its target";
    if (S_ISBLK(status.stx_mode)) return "A block device; --image looks inside it";
    return "Neither a regular file nor a directory";
}

Addresses addresses_on(const Mount& mount) {
    const FileSystemType& type = type_named(mount.type);
    if (type.is(FileSystemType::has_logical_addresses)) return Addresses::logical;
    const bool several_devices =
        type.is(FileSystemType::has_layers) || mount.options.find("rtdev=") != std::string::npos;
    return several_devices ? Addresses::per_file : Addresses::physical;
}

/// A copy of a tree gets the hint of the directory that it is made in, not the tree's own.
std::optional<Bytes> extent_hint_beside(const File& root, const struct statx& status) {
    if (!S_ISDIR(status.stx_mode)) return std::nullopt;
    if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) return root.extent_hint();
    try {
        return root.open_entry("..", O_RDONLY | O_DIRECTORY).extent_hint();
    } catch (const SystemError&) {
        return root.extent_hint();  // most were handed down
    }
}

class PathScanner {
public:
    PathScanner(const std::vector<std::string>& paths, ScanOptions options)
        : options_(std::move(options)),
          layout_{.source = "fiemap", .roots = paths},
          results_(std::clamp(std::thread::hardware_concurrency(), 2U, max_threads)),
          order_(static_cast<std::uint32_t>(paths.size())) {}

    Layout scan() {
        static_cast<void>(raise_open_file_limit(wanted_open_files));
        for (std::uint32_t slot = 0; slot < layout_.roots.size(); ++slot) {
            const std::string& path = layout_.roots[slot];
            try {
                if (options_.exclusions.match(std::string(without_last_slash(path)))) {
                    layout_.has_exclusions = true;
                } else {
                    add(path, slot);
                }
            } catch (const SystemError& error) {
                layout_.skipped.push_back({.path = path, .reason = error_text(error.number())});
            }
        }
        gather_files();
        gather_omissions();
        if (layout_.has_exclusions) layout_.exclusions = options_.exclusions.patterns();
        gather_policies();
        order_.number(layout_.files);
        layout_.knows_the_tree = true;
        look_around();
        return std::move(layout_);
    }

private:
    void add(const std::string& path, std::uint32_t slot) {
        struct statx status{};
        if (const int error = inspect(AT_FDCWD, path.c_str(), status)) throw SystemError(error, path);
        if (auto reason = reason_to_skip(status)) {
            layout_.skipped.push_back({.path = path, .reason = std::move(*reason)});
            return;
        }
        const File root = File::open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
        // One flush for a tree, not one for each file, which would also change how they are placed.
        if (options_.sync && S_ISDIR(status.stx_mode)) root.sync_file_system();
        const std::uint32_t volume = volume_of(root, status);
        if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) layout_.has_mount_point = true;
        if (is_subvolume(status, layout_.volumes[volume].type))
            layout_.boundaries.emplace_back(without_last_slash(path));
        if (S_ISREG(status.stx_mode)) named_files_.emplace_back(path, volume);
        std::optional<Bytes> hint;
        if (layout_.volumes[volume].kind().is(FileSystemType::has_extent_hints) && S_ISDIR(status.stx_mode)) {
            hint = root.extent_hint();
            layout_.hint_changes.push_back({.path = std::string(without_last_slash(path)),
                                            .above = extent_hint_beside(root, status),
                                            .inside = hint});
        }
        walk(root,
             {.sync = options_.sync,
              .overlapping = layout_.roots.size() > 1,
              .volume = volume,
              .slot = {slot, slot},
              .type = layout_.volumes[volume].type,
              .extent_hint = hint,
              .earlier = options_.earlier,
              .exclusions = options_.exclusions,
              .order = order_},
             results_);
        update_space_unit(layout_.volumes[volume]);
    }

    void update_space_unit(Volume& volume) {
        std::uint64_t bits = 0;
        for (WalkResult& result : results_) bits |= std::exchange(result.sector_bits, 0);
        if (bits == 0) return;
        volume.space_unit = std::min(volume.space_unit.value_or(Bytes::max()),
                                     sector * (std::uint64_t{1} << std::countr_zero(bits)));
        if (volume.hindrance == Hindrance::clusters && volume.space_unit <= volume.block)
            volume.hindrance = Hindrance::none;
    }

    /// A file in pieces that was named by itself is mostly tangled with others in its directory.
    void look_around() {
        std::map<std::string, std::uint32_t> directories;
        std::set<std::pair<std::uint32_t, Bytes>> known;
        for (const auto& [path, volume] : named_files_) {
            const FileLayout* const file = layout_.find_file(path);
            if (file != nullptr && file->extents.size() > 1 && directories.size() < most_directories_around)
                directories.emplace(directory_of(path), volume);
        }
        if (directories.empty()) return;

        std::vector<WalkResult> found(1);
        for (const auto& [directory, volume] : directories) {
            TreeOrder unused(1);
            try {
                walk(File::open(directory, O_RDONLY | O_DIRECTORY),
                     {.volume = volume,
                      .only_files = most_files_around,
                      .exclusions = options_.exclusions,
                      .order = unused},
                     found);
            } catch (const SystemError&) {
                continue;  // the neighbours are an extra, and nobody asked for the directory
            }
        }
        for (const WalkResult::Linked& name : found.front().linked) found.front().files.push_back(name.file);
        // A file that was scanned may turn up again, under any of its names.
        for (const FileLayout& file : layout_.files) {
            if (!file.extents.empty()) known.emplace(file.volume, file.extents.front().physical);
        }
        std::erase_if(found.front().files, [&known](const FileLayout& file) {
            return file.extents.empty() || !known.emplace(file.volume, file.extents.front().physical).second;
        });
        for (FileLayout& file : found.front().files) {
            if (file.path.starts_with("./") && !named_files_.front().first.starts_with("./"))
                file.path.remove_prefix(2);
        }
        set_surroundings(layout_, std::move(found.front().files));
        layout_.arenas.push_back(std::move(found.front().arena));
    }

    std::uint32_t volume_of(const File& root, const struct statx& status) {
        const std::string mount_key =
            fmt::format("{} {}:{}", status.stx_mnt_id, status.stx_dev_major, status.stx_dev_minor);
        if (const auto known = volumes_.find(mount_key); known != volumes_.end()) return known->second;

        // Bind mounts and subvolumes of one file system share its device, and so its addresses.
        const std::optional<Device> device = find_device(root);
        const Mount mount = find_mount(root).value_or(
            Mount{.point = root.name(), .source = "", .type = "unknown", .options = ""});
        const auto [entry, is_new] =
            volumes_.try_emplace(device ? device->name : mount.point, layout_.volumes.size());
        if (is_new) {
            const Room room = room_in(root);
            layout_.volumes.push_back(
                {.name = mount.point,
                 .type = mount.type,
                 .block = room.block,
                 .addresses = addresses_on(mount),
                 .rotational = device ? device->rotational : std::nullopt,
                 .free_space = options_.free_space ? read_free_space(root) : std::nullopt,
                 .hindrance = hindrance_on(root, mount, device),
                 .available = room.bytes,
                 .space_unit = type_named(mount.type).is(FileSystemType::has_extent_hints)
                                   ? extent_hint_beside(root, status)
                                   : std::nullopt});
        }
        return volumes_[mount_key] = entry->second;
    }

    void gather_files() {
        std::vector<WalkResult::Linked> linked;
        std::size_t count = 0;
        for (const WalkResult& result : results_) count += result.files.size() + result.linked.size();
        reserve_to_fill(layout_.files, count);
        std::vector<std::future<void>> sorts;
        for (WalkResult& result : results_) {
            sorts.push_back(
                std::async(std::launch::async | std::launch::deferred, sort_by_path, std::ref(result.files)));
        }
        for (std::future<void>& sort : sorts) sort.get();
        for (WalkResult& result : results_) {
            merge_in(std::exchange(result.files, {}));
            std::ranges::copy(std::exchange(result.linked, {}), std::back_inserter(linked));
            layout_.arenas.push_back(std::move(result.arena));
        }
        std::ranges::sort(linked, {}, [](const WalkResult::Linked& name) {
            return std::tie(name.identity, name.file.path);
        });
        std::vector<FileLayout> first_names;
        for (std::size_t index = 0; index < linked.size(); ++index) {
            if (index == 0 || linked[index].identity != linked[index - 1].identity) {
                first_names.push_back(linked[index].file);
            }
        }
        sort_by_path(first_names);
        merge_in(first_names);
    }

    void merge_in(const std::vector<FileLayout>& sorted) {
        const auto added = layout_.files.insert(layout_.files.end(), sorted.begin(), sorted.end());
        std::ranges::inplace_merge(layout_.files, added, {}, &FileLayout::path);
    }

    void gather_policies() {
        for (WalkResult& result : results_) {
            std::ranges::move(result.encrypted_directories,
                              std::back_inserter(layout_.encrypted_directories));
            std::ranges::move(result.hint_changes, std::back_inserter(layout_.hint_changes));
        }
        std::ranges::sort(layout_.encrypted_directories);
        std::ranges::sort(layout_.hint_changes, {}, &HintChange::path);
    }

    void gather_omissions() {
        std::vector<std::string> mounts;
        for (WalkResult& result : results_) {
            std::ranges::move(result.skipped, std::back_inserter(layout_.skipped));
            std::ranges::move(result.mounts, std::back_inserter(mounts));
            std::ranges::move(result.subvolumes, std::back_inserter(layout_.boundaries));
            layout_.has_exclusions = layout_.has_exclusions || result.has_exclusions;
        }
        std::ranges::copy(mounts, std::back_inserter(layout_.boundaries));
        std::ranges::sort(layout_.boundaries);
        layout_.boundaries.erase(std::ranges::unique(layout_.boundaries).begin(), layout_.boundaries.end());
        std::ranges::sort(layout_.skipped, {}, &Skipped::path);
        const auto repeated = std::ranges::unique(layout_.skipped, {}, &Skipped::path);
        layout_.skipped.erase(repeated.begin(), repeated.end());

        std::erase_if(mounts, [this](const std::string& mount) {
            return std::ranges::count(layout_.roots, mount) > 0;
        });
        if (mounts.empty()) return;
        layout_.warnings.push_back(
            {.code = "other_mounts"_code,
             .message = fmt::format("Left out {} inside the tree, such as {}. Name one to scan it.",
                                    counted(mounts.size(), "mount"), std::ranges::min(mounts))});
    }

    ScanOptions options_;
    Layout layout_;
    std::vector<WalkResult> results_;
    TreeOrder order_;
    /// The roots that are files, with their volumes.
    std::vector<std::pair<std::string, std::uint32_t>> named_files_;
    /// By mount, and by device.
    std::map<std::string, std::uint32_t> volumes_;
};

}  // namespace

Layout scan_paths(const std::vector<std::string>& paths, const ScanOptions& options) {
    return PathScanner(paths, options).scan();
}

}  // namespace fsshare
