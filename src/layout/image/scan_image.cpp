#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "file_system.hpp"
#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/layout/scan.hpp"

namespace fsshare {
namespace image {
namespace {

/// What the pass over the inode tables found. `index` is into the layout's files, or into the damage.
struct Inode {
    enum class Kind : std::uint8_t { file, directory, encrypted_directory, damaged };

    ext2_ino_t number;
    Kind kind;
    bool named = false;
    std::uint32_t index = 0;
};

struct DirectoryEntry {
    ext2_ino_t number;
    std::string name;
};

int on_entry(ext2_ino_t /*directory*/, int /*kind*/, ext2_dir_entry* entry, int /*offset*/,
             int /*block_size*/, char* /*block*/, void* context) {
    const std::string_view name(&entry->name[0], static_cast<std::size_t>(ext2fs_dirent_name_len(entry)));
    if (name != "." && name != "..") {
        static_cast<std::vector<DirectoryEntry>*>(context)->push_back({entry->inode, std::string(name)});
    }
    return 0;
}

/// One pass over the inodes for their extents, then one over the directories for their names.
class ImageScanner {
public:
    explicit ImageScanner(const Location& location) : location_(location), file_system_(location) {
        layout_.arenas.emplace_back();
    }

    Layout scan() {
        warn_of_state();
        try {
            read_inodes();
        } catch (const Damage& damage) {
            throw InputError(
                fmt::format("{} is damaged: its inodes cannot be read ({}); run e2fsck on a copy",
                            location_.name(), damage.what()));
        }
        name_files();
        account_for_unnamed();
        sort_by_path(layout_.files);
        std::ranges::sort(layout_.skipped, {}, &Skipped::path);
        add_volume();
        return std::move(layout_);
    }

private:
    void warn(const char* code, std::string message) {
        layout_.warnings.push_back({.code = code, .message = std::move(message)});
    }

    void warn_of_state() {
        if (file_system_.needs_recovery()) {
            warn("journal",
                 "The journal needs recovery, so recent files may be missing or out of date. Run e2fsck on a "
                 "copy "
                 "for the true state.");
        } else if (file_system_.has_errors()) {
            warn("unclean",
                 "The file system has errors or was not unmounted cleanly. Run e2fsck on a copy for the true "
                 "state.");
        }
    }

    void read_inodes() {
        ext2_inode_scan opened = nullptr;
        check(ext2fs_open_inode_scan(file_system_.handle(), inode_blocks_per_read, &opened));
        const std::unique_ptr<ext2_struct_inode_scan, void (*)(ext2_inode_scan)> scan(
            opened, ext2fs_close_inode_scan);
        // With less room than a whole inode, the library allocates for each.
        std::vector<ext2_inode> room(
            units_covering({EXT2_INODE_SIZE(file_system_.handle()->super) + 0U}, {sizeof(ext2_inode)}));
        ext2_inode& inode = room.front();
        while (true) {
            ext2_ino_t number = 0;
            const errcode_t code = ext2fs_get_next_inode_full(scan.get(), &number, &inode,
                                                              static_cast<int>(room.size() * sizeof inode));
            if (code != EXT2_ET_INODE_CSUM_INVALID && code != EXT2_ET_INODE_IS_GARBAGE) check(code);
            if (number == 0) return;
            try {
                check(code);
                if (inode.i_links_count > 0 && !file_system_.is_internal(number, inode))
                    add_inode(number, inode);
            } catch (const Damage& damage) {
                if (damage_.empty() || damage_.back() != damage.what()) damage_.emplace_back(damage.what());
                inodes_.push_back({.number = number,
                                   .kind = Inode::Kind::damaged,
                                   .index = static_cast<std::uint32_t>(damage_.size() - 1)});
            }
        }
    }

    void add_inode(ext2_ino_t number, ext2_inode& inode) {
        if (LINUX_S_ISDIR(inode.i_mode)) {
            const bool encrypted = (inode.i_flags & EXT4_ENCRYPT_FL) != 0;
            inodes_.push_back(
                {.number = number,
                 .kind = encrypted ? Inode::Kind::encrypted_directory : Inode::Kind::directory});
        } else if (LINUX_S_ISREG(inode.i_mode)) {
            file_system_.read_extents(number, inode, extents_);
            inodes_.push_back({.number = number,
                               .kind = Inode::Kind::file,
                               .index = static_cast<std::uint32_t>(layout_.files.size())});
            layout_.files.push_back({.path = {},
                                     .extents = layout_.arenas.front().keep(extents_),
                                     .size = {EXT2_I_SIZE(&inode)}});
        }
    }

    Inode* find(ext2_ino_t number) {
        const auto found = std::ranges::lower_bound(inodes_, number, {}, &Inode::number);
        return found != inodes_.end() && found->number == number ? &*found : nullptr;
    }

    void name_files() {
        Inode* root = find(EXT2_ROOT_INO);
        if (root == nullptr || root->kind == Inode::Kind::file || root->kind == Inode::Kind::damaged) {
            throw InputError(location_.name() +
                             " is damaged: its root directory cannot be read; run e2fsck on a copy");
        }
        give_name(*root, "");
        for (; !directories_.empty(); directories_.pop_front()) {
            const auto& [directory, path] = directories_.front();
            list(*directory, path);
        }
    }

    void list(const Inode& directory, const std::string& path) {
        std::vector<DirectoryEntry> entries;
        const errcode_t code =
            ext2fs_dir_iterate2(file_system_.handle(), directory.number, 0, nullptr, on_entry, &entries);
        if (code != 0) skip(path.empty() ? "/" : path, error_message(code));
        std::string child;
        for (auto& [number, name] : entries) {
            if (directory.kind == Inode::Kind::encrypted_directory) name = to_base64(name);
            std::ranges::replace(name, '/', '_');
            child.assign(path).append("/").append(name);
            if (Inode* inode = find(number)) give_name(*inode, child);
        }
    }

    void give_name(Inode& inode, const std::string& path) {
        const bool again = std::exchange(inode.named, true);
        if (inode.kind == Inode::Kind::file) {
            FileLayout& file = layout_.files[inode.index];
            if (!again || path < file.path) file.path = layout_.arenas.front().keep(path);
        } else if (inode.kind == Inode::Kind::damaged) {
            skip(path, damage_[inode.index]);
        } else if (again) {
            skip(path, "A second link to a directory, which may form a cycle");
        } else {
            directories_.emplace_back(&inode, path);
        }
    }

    void skip(const std::string& path, const std::string& damage) {
        layout_.skipped.push_back({.path = path, .reason = "Damaged: " + damage});
    }

    /// They hold space like any file, so they are reported, under the name that debugfs takes.
    void account_for_unnamed() {
        std::size_t count = 0;
        for (const Inode& inode : inodes_) {
            if (inode.named || inode.kind != Inode::Kind::file) continue;
            layout_.files[inode.index].path = layout_.arenas.front().keep(fmt::format("<{}>", inode.number));
            ++count;
        }
        if (count > 0) {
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

    static constexpr int inode_blocks_per_read = 64;

    Location location_;
    FileSystem file_system_;
    Layout layout_{.source = "ext2fs", .roots = {"/"}};
    /// Sorted by number, as the tables are read in order.
    std::vector<Inode> inodes_;
    std::vector<std::string> damage_;
    std::deque<std::pair<const Inode*, std::string>> directories_;
    std::vector<Extent> extents_;
};

}  // namespace
}  // namespace image

Layout scan_image(const std::string& path, std::optional<int> partition) {
    return image::ImageScanner(image::locate(path, partition)).scan();
}

}  // namespace fsshare
