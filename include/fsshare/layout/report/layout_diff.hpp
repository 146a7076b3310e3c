#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fsshare/layout/diff.hpp"
#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// Both layouts must outlive it.
struct LayoutDiff {
    LayoutReport before;
    LayoutReport after;
    std::vector<FileChange> changes;

    [[nodiscard]] std::optional<std::uint64_t> fragments_before(const FileChange& change) const;
    [[nodiscard]] std::optional<std::uint64_t> fragments_after(const FileChange& change) const;

    /// By the model; negative where the file has become cheaper to read.
    [[nodiscard]] Seconds added_cost(const FileChange& change) const;

    /// Those of the later layout, and those that only the earlier one has.
    [[nodiscard]] std::vector<Note> warnings() const;
    [[nodiscard]] std::vector<Skipped> skipped() const;
};

[[nodiscard]] LayoutDiff analyse(const Layout& before, const Layout& after, const LayoutOptions& options);

}  // namespace fsshare
