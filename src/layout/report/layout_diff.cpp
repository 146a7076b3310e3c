#include "fsshare/layout/report/layout_diff.hpp"

#include <algorithm>
#include <utility>

namespace fsshare {

std::optional<std::uint64_t> LayoutDiff::fragments_before(const FileChange& change) const {
    return change.before != nullptr ? before.measures_of(*change.before).fragments() : std::nullopt;
}

std::optional<std::uint64_t> LayoutDiff::fragments_after(const FileChange& change) const {
    return change.after != nullptr ? after.measures_of(*change.after).fragments() : std::nullopt;
}

Seconds LayoutDiff::added_cost(const FileChange& change) const {
    return (change.after != nullptr ? after.measures_of(*change.after).extra : Seconds{}) -
           (change.before != nullptr ? before.measures_of(*change.before).extra : Seconds{});
}

std::vector<Note> LayoutDiff::warnings() const {
    std::vector<Note> warnings = after.warnings;
    for (const Note& earlier : before.warnings) {
        if (std::ranges::count(after.warnings, earlier.code, &Note::code) == 0) {
            warnings.push_back({.code = earlier.code, .message = "Before: " + earlier.message});
        }
    }
    const auto removed = std::ranges::count(changes, nullptr, &FileChange::after);
    if (before.layout.roots != after.layout.roots && removed > 0 &&
        std::cmp_equal(removed, before.layout.files.size())) {
        warnings.push_back(
            {.code = "no_common_files"_code,
             .message = "The two have no file in common. Were their paths written the same way?"});
    }
    return warnings;
}

std::vector<Skipped> LayoutDiff::skipped() const {
    std::vector<Skipped> skipped;
    std::ranges::set_union(after.layout.skipped, before.layout.skipped, std::back_inserter(skipped), {},
                           &Skipped::path, &Skipped::path);
    return skipped;
}

LayoutDiff analyse(const Layout& before, const Layout& after, const LayoutOptions& options) {
    return {.before = analyse(before, options),
            .after = analyse(after, options),
            .changes = changes_between(before, after)};
}

}  // namespace fsshare
