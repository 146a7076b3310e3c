#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "deleted_files.hpp"
#include "directory_table.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/layout/reserve.hpp"
#include "fsshare/layout/scan.hpp"
#include "fsshare/layout/tree_order.hpp"
#include "shared_blocks.hpp"

namespace fsshare {
namespace image {
namespace {

/// One pass over the inodes for their extents, then a walk through the directories for their names.
class ImageScanner {
public:
    ImageScanner(const Location& location, const Exclusions& exclusions)
        : location_(location),
          exclusions_(exclusions),
          readers_(location, layout_.arenas),
          inodes_(readers_),
          directories_(readers_, inodes_) {}

    Layout scan() {
        warn_of_state();
        if (file_system_.shares_blocks()) {
            mark_shared_blocks(inodes_, layout_.arenas.front());
            warn("shared_blocks"_code,
                 "This image stores equal blocks only once, which cuts files up by design. It cannot be "
                 "changed, only built anew.");
        }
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
    /// A directory that is being walked.
    struct Level {
        Directory directory;
        std::size_t path_size;
        std::uint32_t first_slot;
        std::size_t next_entry = 0;
        std::size_t next_name = 0;
    };

    void warn(const char* code, std::string message) {
        layout_.warnings.push_back({.code = code, .message = std::move(message)});
    }

    void skip(const std::string& damage) {
        layout_.skipped.push_back({.path = path_, .reason = "Damaged: " + damage});
    }

    void warn_of_state() {
        if (file_system_.needs_recovery()) {
            warn("journal"_code,
                 "The journal needs recovery, so recent files may be missing or out of date. Run e2fsck on a "
                 "copy for the true state.");
        } else if (file_system_.has_errors()) {
            warn("unclean"_code,
                 "The file system has errors or was not unmounted cleanly. Run e2fsck on a copy for the true "
                 "state.");
        }
        for (const std::optional<Note>& note :
             {location_.note, warning_of_deleted_files(file_system_, inodes_)}) {
            if (note) layout_.warnings.push_back(*note);
        }
    }

    /// In the order of the paths, so that a file with several names gets the first and nothing needs sorting.
    void name_files() {
        Inode* root = inodes_.find(EXT2_ROOT_INO);
        if (root == nullptr || root->kind != Inode::Kind::directory)
            throw Damage("its root directory cannot be read");
        reserve_to_fill(layout_.files, inodes_.count_files());
        path_ = "/";
        visit(*root, {});
        while (!levels_.empty()) {
            Level& level = levels_.back();
            if (level.next_entry == level.directory.entries.size()) {
                levels_.pop_back();
                continue;
            }
            const Directory::Entry entry = level.directory.entries[level.next_entry++];
            path_.resize(level.path_size);
            path_.append(level.directory.names, level.next_name, entry.name_size);
            level.next_name += entry.name_size;
            Inode* inode = inodes_.find(entry.inode);
            if (is_excluded(path_)) {
                left_out_.push_back(entry.inode);
                layout_.has_exclusions = true;
            } else if (inode != nullptr) {
                visit(*inode, {level.first_slot + entry.rank.listed, level.first_slot + entry.rank.by_inode});
            } else if (!file_system_.needs_recovery()) {  // otherwise the inode may be waiting in the journal
                skip("Its inode is not in use");
            }
        }
    }

    [[nodiscard]] bool is_excluded(std::string_view path) const {
        return !exclusions_.empty() && exclusions_.match(std::string(without_last_slash(path)));
    }

    void visit(Inode& inode, Position slot) {
        if (inode.kind == Inode::Kind::other) return;
        if (inode.kind == Inode::Kind::file) {
            if (!std::exchange(inode.named, true)) add_file(inode, path_, slot);
        } else if (inode.kind == Inode::Kind::damaged) {
            skip(inodes_.damage_of(inode));
        } else if (inode.named) {
            skip("A second link to a directory, which may form a cycle");
        } else if (levels_.size() > deepest_directory) {
            layout_.skipped.push_back(
                {.path = std::string(without_last_slash(path_)), .reason = too_deep_reason()});
            left_out_.push_back(inode.number);
        } else {
            inode.named = true;
            Directory directory = directories_.take(inode);
            if (directory.failure != 0) skip(error_message(directory.failure));
            const std::uint32_t first =
                order_.add_slots(slot, static_cast<std::uint32_t>(directory.entries.size()));
            levels_.push_back(
                {.directory = std::move(directory), .path_size = path_.size(), .first_slot = first});
        }
    }

    void add_file(const Inode& inode, std::string_view path, Position slot) {
        layout_.files.push_back(
            {.path = layout_.arenas.front().keep(path),
             .extents = inode.extents,
             .size = inode.size,
             .traits = inode.hard_linked ? std::uint8_t{FileLayout::hard_linked} : std::uint8_t{0},
             .position = slot});
    }

    /// What is excluded or lies too deep has names all the same.
    void name_what_was_left_out() {
        while (!left_out_.empty()) {
            Inode* inode = inodes_.find(left_out_.back());
            left_out_.pop_back();
            if (inode == nullptr || std::exchange(inode->named, true) ||
                inode->kind != Inode::Kind::directory)
                continue;
            const Directory directory = directories_.take(*inode);
            for (const Directory::Entry& entry : directory.entries) left_out_.push_back(entry.inode);
        }
    }

    /// They hold space like any file, so they are reported, under the name that debugfs takes.
    void account_for_unnamed() {
        name_what_was_left_out();
        const std::size_t named = layout_.files.size();
        inodes_.for_each([this](const Inode& inode) {
            if (inode.named || inode.kind != Inode::Kind::file) return;
            if (const std::string path = fmt::format("<{}>", inode.number); !is_excluded(path))
                add_file(inode, path, {UINT32_MAX, UINT32_MAX});
        });
        if (const std::size_t count = layout_.files.size() - named; count > 0) {
            warn("unnamed"_code,
                 fmt::format("No directory leads to {}, listed as <INODE>. Run e2fsck on a copy.",
                             counted(count, "file")));
        }
    }

    void add_volume() {
        Volume volume{.name = location_.name(),
                      .type = file_system_.type(),
                      .block = file_system_.block(),
                      .space_unit = file_system_.cluster()};
        try {
            volume.free_space = file_system_.read_free_space();
        } catch (const Damage& damage) {
            warn("bitmaps"_code,
                 fmt::format("Free space is unknown, as the bitmaps are damaged: {}.", damage.what()));
        }
        layout_.volumes.push_back(std::move(volume));
    }

    Location location_;
    const Exclusions& exclusions_;
    Layout layout_{.source = "ext2fs", .roots = {"/"}};
    Readers readers_;
    const FileSystem& file_system_ = readers_.file_system();
    InodeTable inodes_;
    DirectoryTable directories_;
    TreeOrder order_{1};
    std::vector<Level> levels_;
    std::string path_;
    std::vector<ext2_ino_t> left_out_;
};

}  // namespace
}  // namespace image

Layout scan_image(const std::string& path, std::optional<int> partition, const Exclusions& exclusions) {
    const image::Location location = image::locate(path, partition);
    try {
        return image::ImageScanner(location, exclusions).scan();
    } catch (const image::Damage& damage) {
        throw InputError(
            fmt::format("{} is damaged: {}; run e2fsck on a copy", location.name(), damage.what()));
    }
}

}  // namespace fsshare
