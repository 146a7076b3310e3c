#include "fsshare/layout/diff.hpp"

#include <algorithm>
#include <set>

#include "fsshare/base/error.hpp"

namespace fsshare {
namespace {

std::string_view without_leading_dot(std::string_view path) {
    while (path.starts_with("./")) path.remove_prefix(std::min(path.size(), path.find_first_not_of('/', 1)));
    return path;
}

/// One layout, as seen for matching.
class Side {
public:
    Side(const Layout& layout, bool below_root) : root_(below_root ? layout.roots.front() : "") {
        for (const Skipped& skipped : layout.skipped) {
            if (skipped.reason != error_text(ENOENT)) unreadable_.insert(key(skipped.path));
        }
    }

    [[nodiscard]] std::string_view key(std::string_view path) const {
        if (root_.empty() || !path.starts_with(root_)) return without_leading_dot(path);
        path.remove_prefix(root_.size());
        if (path.starts_with('/')) path.remove_prefix(1);
        return path;
    }

    [[nodiscard]] bool could_not_read(std::string_view key) const {
        while (!unreadable_.contains(key)) {
            if (key.empty()) return false;
            const std::size_t slash = key.rfind('/');
            key = key.substr(0, slash == std::string_view::npos ? 0 : slash);
        }
        return true;
    }

private:
    std::string root_;
    std::set<std::string_view> unreadable_;
};

/// Making a reflink copy marks the original as shared, but does not change it.
bool same_placement(const FileLayout& a, const FileLayout& b) {
    if (a.size != b.size) return false;
    if (std::ranges::equal(a.extents, b.extents)) return true;
    const auto unshared = [](const FileLayout& file) {
        std::vector<Extent> extents;
        for (Extent extent : file.extents) {
            extent.flags &= static_cast<std::uint8_t>(~Extent::shared);
            append_joined(extents, extent);
        }
        return extents;
    };
    return unshared(a) == unshared(b);
}

std::vector<const FileLayout*> in_order_of_keys(const Layout& layout, const Side& side) {
    std::vector<const FileLayout*> files;
    files.reserve(layout.files.size());
    for (const FileLayout& file : layout.files) files.push_back(&file);
    const auto key = [&side](const FileLayout* file) { return side.key(file->path); };
    if (!std::ranges::is_sorted(files, {}, key)) std::ranges::sort(files, {}, key);
    return files;
}

/// Where one root lies inside the other, the same path means the same file.
bool match_below_roots(const Layout& before, const Layout& after) {
    if (before.roots.size() != 1 || after.roots.size() != 1) return false;
    if (before.source != after.source) return true;
    const auto inside = [](std::string inner, std::string outer) {
        for (std::string* path : {&inner, &outer}) {
            if (!path->ends_with('/')) *path += '/';
            *path = std::string(without_leading_dot(*path));
        }
        const bool elsewhere = inner.starts_with('/') != outer.starts_with('/') ||
                               inner.starts_with("../") != outer.starts_with("../");
        return inner != outer && !elsewhere && inner.starts_with(outer);
    };
    return !inside(before.roots.front(), after.roots.front()) &&
           !inside(after.roots.front(), before.roots.front());
}

}  // namespace

const FileLayout& FileChange::latest() const {
    return after != nullptr ? *after : *before;
}

const char* FileChange::name() const {
    if (before == nullptr) return "added";
    return after == nullptr ? "removed" : "changed";
}

std::vector<FileChange> changes_between(const Layout& before, const Layout& after) {
    const bool below_root = match_below_roots(before, after);
    const Side old_side(before, below_root);
    const Side new_side(after, below_root);
    const std::vector<const FileLayout*> old_files = in_order_of_keys(before, old_side);
    const std::vector<const FileLayout*> new_files = in_order_of_keys(after, new_side);

    std::vector<FileChange> changes;
    auto old_file = old_files.begin();
    const auto remove_next = [&] {
        if (!new_side.could_not_read(old_side.key((*old_file)->path))) {
            changes.push_back({.before = *old_file});
        }
        ++old_file;
    };
    for (const FileLayout* file : new_files) {
        const std::string_view key = new_side.key(file->path);
        while (old_file != old_files.end() && old_side.key((*old_file)->path) < key) remove_next();
        if (old_file != old_files.end() && old_side.key((*old_file)->path) == key) {
            if (!same_placement(**old_file, *file)) changes.push_back({.before = *old_file, .after = file});
            ++old_file;
        } else if (!old_side.could_not_read(key)) {
            changes.push_back({.after = file});
        }
    }
    while (old_file != old_files.end()) remove_next();
    return changes;
}

}  // namespace fsshare
