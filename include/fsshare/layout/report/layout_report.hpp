#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fsshare/layout/disk_map.hpp"
#include "fsshare/layout/snapshot.hpp"

namespace fsshare {

struct DirectoryTotals {
    std::string_view path;
    /// Of the files directly in it.
    Totals totals;
};

struct VolumeMap {
    std::uint32_t volume = 0;
    DiskMap map;
    /// The files behind A, B and so on.
    std::vector<std::uint32_t> lettered;
};

/// Files are named by their index in the layout, which must outlive the report.
struct LayoutReport {
    const Layout& layout;
    LayoutOptions options;
    Totals totals = {};
    /// Unknown where no addresses of different files can be compared.
    std::optional<std::uint64_t> switches = {};
    SizeHistograms histograms = {};
    /// The fragmented files, by their extra read time, the worst first.
    std::vector<std::uint32_t> ranking = {};
    /// The worst first.
    std::vector<DirectoryTotals> directories = {};
    std::vector<Neighbour> neighbours = {};
    std::vector<VolumeMap> maps = {};
    std::vector<Note> warnings = {};
    std::vector<std::string> findings = {};

    [[nodiscard]] FileMeasures measures_of(const FileLayout& file) const {
        return measure(layout, file, options.model);
    }
    [[nodiscard]] std::span<const Neighbour> neighbours_of(const FileLayout& file) const;
};

[[nodiscard]] LayoutReport analyse(const Layout& layout, const LayoutOptions& options);

}  // namespace fsshare
