#include "directory_tree.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace fsshare {

std::size_t DirectoryTree::index_of(std::string_view path) {
    const auto [entry, is_new] = indices_.try_emplace(path, directories_.size());
    if (is_new) directories_.push_back({.path = path});
    return entry->second;
}

DirectoryTotals& DirectoryTree::of(std::string_view file) {
    const std::string_view path = directory_of(file);
    if (directories_.empty() || directories_[current_].path != path) current_ = index_of(path);
    return directories_[current_];
}

std::vector<DirectoryTotals> DirectoryTree::worst_first(const std::vector<std::string>& roots,
                                                        std::optional<std::uint64_t> depth) {
    // The top of a tree is its own parent.
    std::vector<std::size_t> parents;
    for (std::size_t index = 0; index < directories_.size(); ++index) {
        const std::string_view path = directories_[index].path;
        parents.push_back(path.find('/') == std::string_view::npos ? index : index_of(directory_of(path)));
    }
    std::vector<std::size_t> top_down(directories_.size());
    std::iota(top_down.begin(), top_down.end(), std::size_t{0});
    std::ranges::sort(top_down, {}, [this](std::size_t index) { return directories_[index].path.size(); });

    std::set<std::string_view> tops;
    for (const std::string& root : roots) tops.insert(without_last_slash(root));
    // Directories above the roots have no level.
    std::vector<std::optional<std::uint64_t>> levels(directories_.size());
    for (const std::size_t index : top_down) {
        if (const std::optional<std::uint64_t> above = levels[parents[index]]) {
            levels[index] = *above + 1;
        } else if (directories_[index].totals.files > 0 || tops.contains(directories_[index].path)) {
            levels[index] = 0;
        }
    }
    std::ranges::reverse(top_down);
    for (const auto index : top_down) {
        DirectoryTotals& directory = directories_[index];
        directory.below += directory.totals;
        directory.between_below += directory.between;
        if (parents[index] == index) continue;
        directories_[parents[index]].below += directory.below;
        directories_[parents[index]].between_below += directory.between_below;
    }

    std::size_t kept = 0;
    for (std::size_t index = 0; index < directories_.size(); ++index) {
        if (depth ? levels[index] && levels[index] <= depth : directories_[index].totals.files > 0)
            directories_[kept++] = directories_[index];
    }
    directories_.resize(kept);
    const auto cost = [&depth](const DirectoryTotals& directory) {
        return depth ? directory.below.extra + directory.between_below : directory.totals.extra;
    };
    std::ranges::sort(directories_, [&cost](const DirectoryTotals& a, const DirectoryTotals& b) {
        return std::tuple(cost(b), a.path) < std::tuple(cost(a), b.path);
    });
    return std::move(directories_);
}

}  // namespace fsshare
