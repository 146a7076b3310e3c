#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fsshare/layout/disk_map.hpp"
#include "fsshare/layout/read_order.hpp"
#include "fsshare/layout/snapshot.hpp"

namespace fsshare {

struct DirectoryTotals {
    std::string_view path;
    /// Of the files directly in it.
    Totals totals = {};
    /// Of all files at any depth.
    Totals below = {};
    /// What reaching its own files, and all files below it, costs a reader who goes by name.
    Seconds between{};
    Seconds between_below{};
};

/// Reading all files whole in one order, by the model.
struct OrderCost {
    std::uint64_t jumps = 0;
    std::optional<double> score;
    Seconds time{};
};

/// How to mend a file or a tree.
struct Mending {
    /// For sh.
    std::string command;
    /// What must hold for it to work and be safe, in sentences.
    std::string needs;
    /// What it changes besides the layout, and where it may fall short.
    std::vector<std::string> cautions;
};

struct FileRemedy {
    std::uint32_t file = 0;
    Mending how;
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
    /// By `ReadOrder`; nothing for an order that the source cannot tell.
    std::array<std::optional<OrderCost>, read_orders.size()> orders = {};
    /// What reading by name would take if the files lay in that order, each in one piece.
    Seconds time_in_order{};
    std::vector<FileRemedy> remedies = {};
    std::optional<Mending> tree_remedy = {};
    /// One command for the tree and all files.
    std::optional<Mending> remedy = {};

    [[nodiscard]] FileMeasures measures_of(const FileLayout& file) const {
        return measure(layout, file, options.model);
    }
    [[nodiscard]] std::span<const Neighbour> neighbours_of(const FileLayout& file) const;
};

[[nodiscard]] LayoutReport analyse(const Layout& layout, const LayoutOptions& options);

}  // namespace fsshare
