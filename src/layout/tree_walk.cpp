#include "tree_walk.hpp"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <thread>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/layout/fiemap.hpp"
#include "fsshare/layout/mobility.hpp"
#include "walk_descriptors.hpp"
#include "work_stack.hpp"

namespace fsshare {
namespace {

// Small enough to spread one huge directory over the threads.
constexpr std::size_t entries_per_task = 256;

struct Entry {
    /// Where its name starts in the listing.
    std::size_t name;
    unsigned char type;
    Position slot = {};
};

struct Listing {
    std::shared_ptr<const WalkedDirectory> directory;
    /// Each ends with a NUL.
    std::string names = {};
    /// By inode, which is how their own records lie on the disk.
    std::vector<Entry> entries = {};
};

struct Task {
    std::shared_ptr<const Listing> listing;
    std::span<const Entry> entries;
};

bool is_encrypted(const struct statx& status) {
    return (status.stx_attributes & STATX_ATTR_ENCRYPTED) != 0;
}

class Walker {
public:
    Walker(const File& directory, const struct statx& root, const WalkOptions& options,
           WorkStack<Task>& tasks, WalkResult& result)
        : root_(root),
          options_(options),
          tasks_(tasks),
          result_(result),
          descriptors_(directory),
          reader_(options.sync) {}

    void work() {
        tasks_.work([this](const Task& task) {
            for (const Entry& entry : task.entries) visit(*task.listing, entry);
        });
    }

    void add_file(int descriptor, const struct statx& status, std::string_view path, Position slot) {
        extents_.clear();
        const int error = reader_.read(
            descriptor, [this](const Extent& extent) { append_joined(extents_, extent); },
            counts_blocks_exactly_ ? sector * status.stx_blocks : Bytes{0});
        if (error != 0 && !FiemapReader::is_unsupported(error)) {
            skip(path, error);
            return;
        }
        // btrfs rounds inline data up to a block.
        if (extents_.size() == 1 && extents_.front().has(Extent::inline_data)) {
            extents_.front().length = std::min(extents_.front().length, Bytes{status.stx_size});
        } else {
            note_space(status);
        }
        const FileLayout* const earlier =
            options_.earlier != nullptr ? options_.earlier->find_file(path) : nullptr;
        const bool unmoved = earlier != nullptr && std::ranges::equal(earlier->extents, extents_);
        const FileLayout file{.path = earlier != nullptr ? earlier->path : result_.arena.keep(path),
                              .extents = unmoved ? earlier->extents : result_.arena.keep(extents_),
                              .size = {status.stx_size},
                              .volume = options_.volume,
                              .mapped = error == 0,
                              .traits = traits_of(descriptor, status),
                              .position = slot};
        if (status.stx_nlink > 1 || options_.overlapping) {
            const std::uint64_t device = (std::uint64_t{status.stx_dev_major} << 32U) | status.stx_dev_minor;
            result_.linked.push_back({.identity = {.device = device, .inode = status.stx_ino}, .file = file});
        } else {
            result_.files.push_back(file);
        }
    }

    void note_space(const struct statx& status) {
        if (counts_blocks_exactly_) result_.sector_bits |= status.stx_blocks;
    }

    void list(const File& opened, std::shared_ptr<const WalkedDirectory> directory, Position slot) {
        // Listing would change the directory's access time. Only its owner may prevent that.
        ::fcntl(opened.descriptor(), F_SETFL, O_NOATIME);
        const auto listing = std::make_shared<Listing>(Listing{.directory = std::move(directory)});
        const std::vector<Entry> listed = read_entries(opened, *listing);
        const std::vector<Position> slots = options_.order.add_directory(slot, inodes_);
        listing->entries.resize(listed.size());
        for (std::size_t index = 0; index < listed.size(); ++index) {
            listing->entries[slots[index].by_inode - slots.front().listed] = {
                listed[index].name, listed[index].type, slots[index]};
        }
        // A directory is a task of its own, so that few are open at a time.
        const auto directories = std::ranges::stable_partition(
            listing->entries, [](const Entry& entry) { return entry.type != DT_DIR; });
        for (const Entry& entry : std::views::reverse(directories)) tasks_.push({listing, {&entry, 1}});
        for (std::span<const Entry> files(listing->entries.begin(), directories.begin()); !files.empty();) {
            const std::size_t count = std::min(files.size(), entries_per_task);
            tasks_.push({listing, files.last(count)});
            files = files.first(files.size() - count);
        }
    }

private:
    /// Those that may be files or directories. Their inodes are left in `inodes_`.
    std::vector<Entry> read_entries(const File& opened, Listing& listing) {
        std::vector<Entry> entries;
        inodes_.clear();
        while (entries.size() < options_.only_files.value_or(SIZE_MAX)) {
            const ssize_t size = ::getdents64(opened.descriptor(), listing_.data(), listing_.size());
            if (size < 0) skip(listing.directory->path, errno);
            if (size <= 0) break;
            for (ssize_t at = 0; at < size;) {
                const auto* entry = reinterpret_cast<const dirent64*>(listing_.data() + at);
                at += entry->d_reclen;
                const std::string_view name = &entry->d_name[0];
                if (name == "." || name == ".." ||
                    (entry->d_type != DT_DIR && entry->d_type != DT_REG && entry->d_type != DT_UNKNOWN))
                    continue;
                entries.push_back({.name = listing.names.size(), .type = entry->d_type});
                listing.names.append(name).push_back('\0');
                inodes_.push_back(entry->d_ino);
            }
        }
        return entries;
    }

    [[nodiscard]] std::uint8_t traits_of(int descriptor, const struct statx& status) {
        // Each btrfs subvolume has a device number of its own.
        if (const std::pair device(status.stx_dev_major, status.stx_dev_minor); device != last_device_) {
            last_device_ = device;
            is_read_only_ = is_read_only(descriptor);
        }
        unsigned traits = status.stx_nlink > 1 ? FileLayout::hard_linked : 0;
        if (is_read_only_) traits |= FileLayout::read_only;
        if (is_encrypted(status)) traits |= FileLayout::encrypted;
        if (extents_.size() > 1) traits |= traits_from_flags(descriptor, options_.type);
        return static_cast<std::uint8_t>(traits);
    }

    void skip(std::string_view path, int error) {
        result_.skipped.push_back({.path = std::string(path), .reason = error_text(error)});
    }

    /// By mount, because device numbers change within btrfs and overlays.
    bool leaves_the_mount(const struct statx& status) {
        const bool leaves = (status.stx_mask & root_.stx_mask & STATX_MNT_ID) != 0
                                ? status.stx_mnt_id != root_.stx_mnt_id
                                : S_ISDIR(status.stx_mode) && (status.stx_dev_major != root_.stx_dev_major ||
                                                               status.stx_dev_minor != root_.stx_dev_minor);
        if (!leaves && (status.stx_attributes & STATX_ATTR_AUTOMOUNT) == 0) return false;
        result_.mounts.push_back(path_);
        return true;
    }

    void visit(const Listing& listing, const Entry& entry) {
        const char* const name = &listing.names[entry.name];
        path_.assign(listing.directory->path);
        if (!path_.ends_with('/')) path_ += '/';
        path_ += name;
        if (!options_.exclusions.empty() && options_.exclusions.match(path_)) {
            result_.has_exclusions = true;
            return;
        }
        try {
            if (const int error = try_visit(listing, name, entry); error != 0) skip(path_, error);
        } catch (const SystemError& error) {
            skip(path_, error.number());
        }
    }

    int try_visit(const Listing& listing, const char* name, const Entry& entry) {
        const int directory = descriptors_.enter(listing.directory);
        struct statx status{};
        // Only what is known to be a file or a directory on this mount is opened.
        if (entry.type != DT_REG) {
            if (const int error = inspect(directory, name, status)) return error;
            if ((!S_ISDIR(status.stx_mode) && !S_ISREG(status.stx_mode)) || leaves_the_mount(status)) {
                return 0;
            }
        }
        if (S_ISDIR(status.stx_mode)) return options_.only_files ? 0 : visit_directory(listing, name, entry);
        const int opened = descriptors_.open_file(name);
        if (opened < 0) return errno;
        if (const int error = inspect(opened, "", status)) return error;
        if (!leaves_the_mount(status) && S_ISREG(status.stx_mode))
            add_file(opened, status, path_, entry.slot);
        return 0;
    }

    int visit_directory(const Listing& listing, const char* name, const Entry& entry) {
        const std::size_t depth = listing.directory->depth + 1;
        if (depth > deepest_directory) {
            result_.skipped.push_back({.path = path_, .reason = too_deep_reason()});
            return 0;
        }
        File opened = descriptors_.open_directory(name);
        if (opened.descriptor() < 0) return errno;
        struct statx status{};
        if (const int error = inspect(opened.descriptor(), "", status)) return error;
        if (leaves_the_mount(status)) return 0;
        if (is_subvolume(status, options_.type)) result_.subvolumes.push_back(path_);
        if (is_encrypted(status)) result_.encrypted_directories.push_back(path_);
        note_space(status);
        const std::optional<Bytes> above = listing.directory->extent_hint;
        const std::optional<Bytes> hint = type_named(options_.type).is(FileSystemType::has_extent_hints)
                                              ? opened.extent_hint()
                                              : std::nullopt;
        if (hint != above) result_.hint_changes.push_back({.path = path_, .above = above, .inside = hint});
        auto directory = std::make_shared<const WalkedDirectory>(WalkedDirectory{.parent = listing.directory,
                                                                                 .path = path_,
                                                                                 .inode = status.stx_ino,
                                                                                 .depth = depth,
                                                                                 .extent_hint = hint});
        list(opened, directory, entry.slot);
        descriptors_.descend(std::move(directory), std::move(opened));
        return 0;
    }

    const struct statx& root_;
    const WalkOptions& options_;
    WorkStack<Task>& tasks_;
    WalkResult& result_;
    WalkDescriptors descriptors_;
    FiemapReader reader_;
    bool counts_blocks_exactly_ = type_named(options_.type).family == Family::ext;
    std::optional<std::pair<std::uint32_t, std::uint32_t>> last_device_;
    bool is_read_only_ = false;
    std::string path_;
    std::vector<Extent> extents_;
    std::vector<std::uint64_t> inodes_;
    std::vector<char> listing_ = std::vector<char>((32_KiB).count);
};

}  // namespace

int inspect(int directory, const char* name, struct statx& status) {
    constexpr unsigned wanted =
        STATX_TYPE | STATX_NLINK | STATX_INO | STATX_SIZE | STATX_BLOCKS | STATX_MNT_ID;
    const int flags =
        AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT | (directory != AT_FDCWD && *name == '\0' ? AT_EMPTY_PATH : 0);
    return ::statx(directory, name, flags, wanted, &status) == 0 ? 0 : errno;
}

bool is_subvolume(const struct statx& status, std::string_view type) {
    constexpr std::uint64_t inode_of_a_subvolume = 256;
    return status.stx_ino == inode_of_a_subvolume && S_ISDIR(status.stx_mode) &&
           type_named(type).is(FileSystemType::has_subvolumes);
}

void walk(const File& root, const WalkOptions& options, std::vector<WalkResult>& results) {
    struct statx status{};
    if (const int error = inspect(root.descriptor(), "", status)) throw SystemError(error, root.name());
    WorkStack<Task> tasks;
    Walker first(root, status, options, tasks, results.front());
    if (S_ISREG(status.stx_mode)) first.add_file(root.descriptor(), status, root.name(), options.slot);
    if (!S_ISDIR(status.stx_mode)) return;

    first.note_space(status);
    first.list(root,
               std::make_shared<const WalkedDirectory>(
                   WalkedDirectory{.parent = {}, .path = root.name(), .extent_hint = options.extent_hint}),
               options.slot);
    {
        std::vector<std::jthread> helpers;
        try {
            for (WalkResult& result : std::span(results).subspan(1)) {
                helpers.emplace_back([&] {
                    const OwnDescriptors own;
                    Walker(root, status, options, tasks, result).work();
                });
            }
        } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
                                              // At a limit on threads, fewer do the work.
        }
        first.work();
    }
    tasks.rethrow_failure();
}

}  // namespace fsshare
