#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/layout/tree_order.hpp"
#include "inode_table.hpp"

namespace fsshare {
namespace image {
namespace {

struct Entry {
    /// A directory's ends in a slash, so that names sort as the paths below them do.
    std::string name;
    /// Null if the entry leads nowhere.
    Inode* inode;
    Position slot = {};
};

struct Listing {
    InodeTable& inodes;
    bool encrypted;
    std::vector<Entry> entries = {};
    std::vector<std::uint64_t> numbers = {};
};

int on_entry(ext2_ino_t /*directory*/, int /*kind*/, ext2_dir_entry* entry, int /*offset*/,
             int /*block_size*/, char* /*block*/, void* context) {
    auto& listing = *static_cast<Listing*>(context);
    const std::string_view stored(&entry->name[0], static_cast<std::size_t>(ext2fs_dirent_name_len(entry)));
    Inode* inode = listing.inodes.find(entry->inode);
    if (stored == "." || stored == "..") return 0;
    std::string name = listing.encrypted ? to_base64(stored) : std::string(stored);
    std::ranges::replace(name, '/', '_');
    if (inode != nullptr && inode->is_directory()) name += '/';
    listing.entries.push_back({.name = std::move(name), .inode = inode});
    listing.numbers.push_back(entry->inode);
    return 0;
}

/// One pass over the inodes for their extents, then one over the directories for their names.
class ImageScanner {
public:
    explicit ImageScanner(const Location& location)
        : location_(location), file_system_(location), inodes_(location, file_system_, layout_.arenas) {}

    Layout scan() {
        warn_of_state();
        name_files();
        order_.number(layout_.files);
        layout_.knows_the_tree = true;
        account_for_unnamed();
        if (!std::ranges::is_sorted(layout_.files, {}, &FileLayout::path)) sort_by_path(layout_.files);
        std::ranges::sort(layout_.skipped, {}, &Skipped::path);
        add_volume();
        return std::move(layout_);
    }

private:
    /// A directory that is being walked: what is left of it, last first, and how long its path is.
    struct Level {
        std::vector<Entry> entries;
        std::size_t path_size;
    };

    void warn(const char* code, std::string message) {
        layout_.warnings.push_back({.code = code, .message = std::move(message)});
    }

    void skip(const std::string& damage) {
        layout_.skipped.push_back({.path = path_, .reason = "Damaged: " + damage});
    }

    void warn_of_state() {
        if (file_system_.needs_recovery()) {
            warn("journal",
                 "The journal needs recovery, so recent files may be missing or out of date. Run e2fsck on a "
                 "copy for the true state.");
        } else if (file_system_.has_errors()) {
            warn("unclean",
                 "The file system has errors or was not unmounted cleanly. Run e2fsck on a copy for the true "
                 "state.");
        }
    }

    /// In the order of the paths, so that a file with several names gets the first and nothing needs sorting.
    void name_files() {
        Inode* root = inodes_.find(EXT2_ROOT_INO);
        if (root == nullptr || !root->is_directory()) throw Damage("its root directory cannot be read");
        std::size_t count = 0;
        for (const std::vector<Inode>& group : inodes_.groups()) count += group.size();
        layout_.files.reserve(count);

        path_ = "/";
        visit(*root, {});
        while (!levels_.empty()) {
            Level& level = levels_.back();
            if (level.entries.empty()) {
                levels_.pop_back();
                continue;
            }
            path_.resize(level.path_size);
            path_ += level.entries.back().name;
            Inode* inode = level.entries.back().inode;
            const Position slot = level.entries.back().slot;
            level.entries.pop_back();
            if (inode != nullptr) {
                visit(*inode, slot);
            } else if (!file_system_.needs_recovery()) {  // otherwise the inode may be waiting in the journal
                skip("Its inode is not in use");
            }
        }
    }

    void visit(Inode& inode, Position slot) {
        if (inode.kind == Inode::Kind::other) return;
        const bool again = std::exchange(inode.named, true);
        if (inode.kind == Inode::Kind::file) {
            if (!again) add_file(inode, path_, slot);
        } else if (inode.kind == Inode::Kind::damaged) {
            skip(std::string(inode.damage));
        } else if (again) {
            skip("A second link to a directory, which may form a cycle");
        } else if (levels_.size() > deepest_directory) {
            layout_.skipped.push_back(
                {.path = std::string(without_last_slash(path_)), .reason = too_deep_reason()});
        } else {
            Listing listing{.inodes = inodes_, .encrypted = inode.kind == Inode::Kind::encrypted_directory};
            const errcode_t code =
                ext2fs_dir_iterate2(file_system_.handle(), inode.number, 0, nullptr, on_entry, &listing);
            if (code != 0) skip(error_message(code));
            const std::vector<Position> slots = order_.add_directory(slot, listing.numbers);
            for (std::size_t index = 0; index < slots.size(); ++index)
                listing.entries[index].slot = slots[index];
            std::ranges::sort(listing.entries, std::greater(), &Entry::name);
            levels_.push_back({.entries = std::move(listing.entries), .path_size = path_.size()});
        }
    }

    void add_file(const Inode& inode, std::string_view path, Position slot) {
        layout_.files.push_back({.path = layout_.arenas.front().keep(path),
                                 .extents = inode.extents,
                                 .size = inode.size,
                                 .position = slot});
    }

    /// They hold space like any file, so they are reported, under the name that debugfs takes.
    void account_for_unnamed() {
        const std::size_t named = layout_.files.size();
        for (const std::vector<Inode>& group : inodes_.groups()) {
            for (const Inode& inode : group) {
                if (!inode.named && inode.kind == Inode::Kind::file) {
                    add_file(inode, fmt::format("<{}>", inode.number), {UINT32_MAX, UINT32_MAX});
                }
            }
        }
        if (const std::size_t count = layout_.files.size() - named; count > 0) {
            warn("unnamed", fmt::format("No directory leads to {}, listed as <INODE>. Run e2fsck on a copy.",
                                        counted(count, "file")));
        }
    }

    void add_volume() {
        Volume volume{.name = location_.name(), .type = file_system_.type(), .block = file_system_.block()};
        try {
            volume.free_space = file_system_.read_free_space();
        } catch (const Damage& damage) {
            warn("bitmaps",
                 fmt::format("Free space is unknown, as the bitmaps are damaged: {}.", damage.what()));
        }
        layout_.volumes.push_back(std::move(volume));
    }

    Location location_;
    FileSystem file_system_;
    Layout layout_{.source = "ext2fs", .roots = {"/"}};
    InodeTable inodes_;
    TreeOrder order_{1};
    std::vector<Level> levels_;
    std::string path_;
};

}  // namespace
}  // namespace image

Layout scan_image(const std::string& path, std::optional<int> partition) {
    const image::Location location = image::locate(path, partition);
    try {
        return image::ImageScanner(location).scan();
    } catch (const image::Damage& damage) {
        throw InputError(
            fmt::format("{} is damaged: {}; run e2fsck on a copy", location.name(), damage.what()));
    }
}

}  // namespace fsshare
