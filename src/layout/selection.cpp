#include "fsshare/layout/selection.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/layout/disk_order.hpp"
#include "fsshare/layout/measures.hpp"

namespace fsshare {
namespace {

bool lies_at(std::string_view path, std::string_view place) {
    return path.starts_with(place) &&
           (path.size() == place.size() || place.ends_with('/') || path[place.size()] == '/');
}

/// Looks at a path and at each directory above it, up to a root.
class TreeFilter {
public:
    TreeFilter(const Layout& layout, const Exclusions& exclusions) : exclusions_(exclusions) {
        for (const std::string& root : layout.roots) roots_.insert(without_last_slash(root));
    }

    bool excludes(std::string_view path) {
        if (exclusions_.match(std::string(path))) return true;
        return !roots_.contains(path) && is_excluded(directory_of(path));
    }

private:
    [[nodiscard]] bool is_excluded(std::string_view directory) {
        if (const auto known = directories_.find(directory); known != directories_.end())
            return known->second;
        const bool excluded = directory_of(directory) != directory
                                  ? excludes(directory)
                                  : exclusions_.match(std::string(directory));
        directories_.emplace(directory, excluded);
        return excluded;
    }

    const Exclusions& exclusions_;
    std::set<std::string_view> roots_;
    std::map<std::string, bool, std::less<>> directories_;
};

/// A layout has a file under one name only, so it cannot tell whether another name is among those kept.
void warn_of_hard_links(Layout& layout, std::size_t left_out) {
    if (left_out == 0) return;
    layout.warnings.push_back(
        {.code = "hard_links"_code,
         .message = fmt::format("The files left out include {} with several names, of which a snapshot keeps "
                                "one. Any other name here is missing; a new scan would count it.",
                                left_out)});
}

/// Those that speak of single files would be wrong of fewer, and are derived anew.
void forget_what_held_for_all(Layout& layout) {
    layout.measured.reset();
    std::erase_if(layout.warnings, [](const Note& warning) {
        return warning.code.starts_with("measured_") ||
               std::ranges::any_of(std::array{Unknown::no_fiemap, Unknown::unplaced, Unknown::compressed},
                                   [&](Unknown reason) { return warning.code == name_of(reason); });
    });
}

/// What a scan of only that place would find: the hint of the directory above it.
void narrow_extent_hints(Layout& layout, std::string_view place) {
    Volume& volume = layout.volumes[layout.files.front().volume];
    std::optional<Bytes> above = volume.space_unit;  // all that a snapshot without the changes knows
    for (const HintChange& change : layout.hint_changes) {
        if (lies_at(place, change.path)) above = change.path == place ? change.above : change.inside;
    }
    if (volume.kind().is(FileSystemType::has_extent_hints))
        volume.space_unit = layout.files.front().path == place ? std::nullopt : above;
}

/// A place above the roots was not scanned whole, so it stands for the roots below it.
void narrow_roots(Layout& layout, const std::string& place) {
    const auto holds_it = [&place](const std::string& root) {
        return lies_at(place, without_last_slash(root));
    };
    if (std::ranges::none_of(layout.roots, holds_it)) {
        std::erase_if(layout.roots, [&place](const std::string& root) { return !lies_at(root, place); });
        return;
    }
    layout.has_mount_point =
        layout.has_mount_point && std::ranges::any_of(layout.roots, [&place](const std::string& root) {
            return without_last_slash(root) == without_last_slash(place);
        });
    layout.roots = {place};
}

}  // namespace

Exclusions::Exclusions(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {
    for (std::string& pattern : patterns_) {
        if (pattern.empty()) throw InputError("--exclude takes a pattern, such as '*.log'");
        pattern = std::string(without_last_slash(pattern));
    }
}

bool Exclusions::match(const std::string& path) const {
    const std::size_t name = path.rfind('/') + 1;
    if (const std::string_view last = std::string_view(path).substr(name);
        last.empty() || last == "." || last == "..")
        return false;
    return std::ranges::any_of(patterns_, [&](const std::string& pattern) {
        for (std::size_t start = pattern.find('/') == std::string::npos ? name : 0;;
             start = path.find('/', start) + 1) {
            if (::fnmatch(pattern.c_str(), path.c_str() + start, 0) == 0) return true;
            if (start >= name) return false;
        }
    });
}

void exclude(Layout& layout, const Exclusions& exclusions) {
    if (exclusions.empty()) return;
    TreeFilter filter(layout, exclusions);
    std::size_t linked = 0;
    const std::size_t removed = std::erase_if(layout.files, [&](const FileLayout& file) {
        const bool excluded = filter.excludes(file.path);
        if (excluded && file.has(FileLayout::hard_linked)) ++linked;
        return excluded;
    });
    const std::size_t unread = std::erase_if(
        layout.skipped, [&filter](const Skipped& entry) { return filter.excludes(entry.path); });
    if (removed + unread == 0) return;
    if (!std::exchange(layout.has_exclusions, true) || !layout.exclusions.empty())
        std::ranges::copy(exclusions.patterns(), std::back_inserter(layout.exclusions));
    if (removed == 0) return;
    forget_what_held_for_all(layout);
    warn_of_hard_links(layout, linked);
}

void warn_if_nothing_is_excluded(Layout& layout, const Exclusions& exclusions) {
    if (exclusions.empty() || layout.has_exclusions) return;
    layout.warnings.push_back({.code = "nothing_excluded"_code,
                               .message = "--exclude matched nothing. A pattern with a slash must match the "
                                          "end of a path as this report spells it."});
}

void narrow(Layout& layout, const std::string& path) {
    const std::string plain(without_last_slash(std::filesystem::path(path).lexically_normal().native()));
    std::vector<std::string> meanings{std::string(without_last_slash(path)), plain};
    if (layout.roots.size() == 1) {
        const std::string& root = layout.roots.front();
        meanings.push_back(plain == "." ? root : root + (root.ends_with('/') ? "" : "/") + plain);
    }
    const auto place = std::ranges::find_if(meanings, [&layout](const std::string& meaning) {
        return std::ranges::any_of(
            layout.files, [&meaning](const FileLayout& file) { return lies_at(file.path, meaning); });
    });
    if (path.empty() || place == meanings.end()) {
        throw InputError(fmt::format(
            "the snapshot has no file at {}{}", in_quotes(path),
            layout.files.empty() ? "" : "; its paths look like " + in_quotes(layout.files.front().path)));
    }
    const auto others = std::ranges::stable_partition(
        layout.files, [&place](const FileLayout& file) { return lies_at(file.path, *place); });
    std::vector<FileLayout> candidates = std::move(layout.surroundings);
    candidates.insert(candidates.end(), others.begin(), others.end());
    if (!others.empty()) forget_what_held_for_all(layout);
    warn_of_hard_links(
        layout, static_cast<std::size_t>(std::ranges::count_if(
                    others, [](const FileLayout& file) { return file.has(FileLayout::hard_linked); })));
    layout.files.erase(others.begin(), others.end());
    std::erase_if(layout.skipped, [&place](const Skipped& entry) { return !lies_at(entry.path, *place); });
    const auto lies_elsewhere = [&place](const std::string& directory) {
        return !lies_at(directory, without_last_slash(*place));
    };
    std::erase_if(layout.boundaries, lies_elsewhere);
    std::erase_if(layout.encrypted_directories, lies_elsewhere);
    narrow_roots(layout, *place);
    if (layout.roots.size() == 1) narrow_extent_hints(layout, without_last_slash(layout.roots.front()));
    set_surroundings(layout, std::move(candidates));
}

void set_surroundings(Layout& layout, std::vector<FileLayout> candidates) {
    layout.surroundings = std::move(candidates);
    std::vector<bool> fragmented(layout.files.size() + layout.surroundings.size());
    for (std::size_t index = 0; index < layout.files.size(); ++index)
        fragmented[index] = measure(layout, layout.files[index], {}).fragments() > 1U;
    std::set<std::uint32_t> touching;
    for (std::uint32_t volume = 0; volume < layout.volumes.size(); ++volume) {
        if (layout.volumes[volume].addresses == Addresses::per_file) continue;
        std::vector<Piece> pieces = pieces_on(layout, volume);
        add_surroundings(pieces, layout, volume);
        for (const Neighbour& neighbour : find_neighbours(pieces, fragmented, SIZE_MAX)) {
            if (neighbour.other >= layout.files.size()) touching.insert(neighbour.other);
        }
    }
    std::vector<FileLayout> kept;
    kept.reserve(touching.size());
    for (const std::uint32_t index : touching) kept.push_back(layout.file_at(index));
    sort_by_path(kept);
    layout.surroundings = std::move(kept);
}

}  // namespace fsshare
