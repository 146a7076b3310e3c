#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// Sums files up by directory. The paths must outlive it.
class DirectoryTree {
public:
    /// The directory that holds this file. Valid until the next call.
    [[nodiscard]] DirectoryTotals& of(std::string_view file);

    /// Without a depth, those that hold files, by their own files. With one, all down to that level below the
    /// roots, by all that lies below them. Call it last.
    [[nodiscard]] std::vector<DirectoryTotals> worst_first(const std::vector<std::string>& roots,
                                                           std::optional<std::uint64_t> depth);

private:
    std::size_t index_of(std::string_view path);

    std::vector<DirectoryTotals> directories_;
    std::unordered_map<std::string_view, std::size_t> indices_;
    std::size_t current_ = 0;
};

}  // namespace fsshare
