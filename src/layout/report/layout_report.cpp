#include "fsshare/layout/report/layout_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <map>
#include <tuple>
#include <utility>

#include "directory_tree.hpp"
#include "findings.hpp"
#include "fsshare/base/encoding.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "remedies.hpp"
#include "scatter.hpp"

namespace fsshare {
namespace {

/// A snapshot brings along the warnings that were derived from it before.
void warn(LayoutReport& report, Note warning) {
    const auto same = [&warning](const Note& stored) {
        return stored.code == warning.code && stored.message == readable(warning.message);
    };
    if (std::ranges::none_of(report.warnings, same)) report.warnings.push_back(std::move(warning));
}

/// The files whose fragments are unknown for one reason.
struct UnknownFiles {
    std::uint64_t count = 0;
    const FileLayout* first = nullptr;
};

Note warning_of(Unknown unknown, const UnknownFiles& files, const LayoutReport& report) {
    std::string cause = "compressed extents do not say where they end";
    if (unknown == Unknown::no_fiemap) {
        cause = report.layout.volumes[files.first->volume].type + " has no FIEMAP";
    }
    if (unknown == Unknown::unplaced) {
        cause = rounded_size(report.totals.space.unplaced) +
                " of data is not yet placed on the disk; --sync places it first";
    }
    const std::string which = files.count == 1
                                  ? std::string(files.first->path)
                                  : fmt::format("{} files, such as {}", files.count, files.first->path);
    return {.code = name_of(unknown),
            .message = fmt::format("Fragments are unavailable for {}: {}.", which, cause)};
}

/// `reaching` has the cost of getting to each, if that is known.
void measure_files(LayoutReport& report, const std::vector<float>& reaching) {
    std::uint64_t partly_placed = 0;
    struct Rank {
        Seconds extra;
        std::uint64_t fragments;
        std::uint32_t file;
    };
    std::vector<Rank> ranks;
    std::map<Unknown, UnknownFiles> unknown;
    DirectoryTree directories;
    for (std::uint32_t index = 0; index < report.layout.files.size(); ++index) {
        const FileLayout& file = report.layout.files[index];
        const FileMeasures measures = measure(report.layout, file, report.options.model, &report.histograms);
        report.totals.add(file, measures);
        DirectoryTotals& directory = directories.of(file.path);
        directory.totals.add(file, measures);
        directory.between += Seconds(index < reaching.size() ? reaching[index] : 0);
        if (measures.fragments() && measures.doubt == Unknown::unplaced) ++partly_placed;
        if (measures.unknown != Unknown::no) {
            ++unknown.try_emplace(measures.unknown, UnknownFiles{.first = &file}).first->second.count;
        } else if (measures.count > 1) {
            ranks.push_back({.extra = measures.extra, .fragments = measures.count, .file = index});
        }
    }
    std::ranges::sort(ranks, [](const Rank& a, const Rank& b) {
        return std::tie(b.extra, b.fragments, a.file) < std::tie(a.extra, a.fragments, b.file);
    });
    for (const Rank& rank : ranks) report.ranking.push_back(rank.file);
    report.time_in_order = time_in_order(report);
    report.directories = directories.worst_first(report.layout.roots, report.options.depth);
    for (const auto& [reason, files] : unknown) warn(report, warning_of(reason, files, report));
    if (partly_placed == 0) return;
    warn(report,
         {.code = name_of(Unknown::unplaced),
          .message = fmt::format(
              "The figures of {} leave out data that is not yet placed on the disk; --sync places it first.",
              counted(partly_placed, "file"))});
}

/// Deferred work runs when its result is asked for, which is also what happens at a limit on threads.
std::launch launch_for(const Layout& layout) {
    constexpr std::size_t fewest_files_for_a_thread = 1000;
    return layout.files.size() < fewest_files_for_a_thread ? std::launch::deferred
                                                           : std::launch::async | std::launch::deferred;
}

void measure_files_and_orders(LayoutReport& report) {
    const Layout& layout = report.layout;
    std::array<std::optional<Between>, read_orders.size()> between;
    std::vector<float> reaching;
    std::optional<FileEnds> ends;
    std::future<void> other_orders;
    if (std::ranges::count(layout.volumes, Addresses::per_file, &Volume::addresses) == 0) {
        ends.emplace(layout, report.options.model);
        other_orders = std::async(launch_for(layout), [&] {
            for (std::size_t index = 1; index < read_orders.size() && layout.knows_the_tree; ++index)
                between.at(index) = ends->cost_of(files_in(read_orders.at(index), layout));
        });
        between.front() = ends->cost_of(files_in(read_orders.front(), layout), &reaching);
    }
    measure_files(report, reaching);
    if (other_orders.valid()) other_orders.get();
    const Totals& totals = report.totals;
    for (std::size_t index = 0; index < between.size() && totals.fragments(); ++index) {
        const std::optional<Between>& gaps = between.at(index);
        if (!gaps) continue;
        const std::uint64_t jumps = totals.seeks + gaps->seeks;
        report.orders.at(index) = {
            .jumps = jumps,
            .score = totals.blocks > 1 ? std::optional(1 - static_cast<double>(jumps) /
                                                               static_cast<double>(totals.blocks - 1))
                                       : std::nullopt,
            .time = totals.time_with(gaps->time, report.options.model)};
    }
}

/// The worst files, and then the largest.
std::vector<std::uint32_t> files_to_letter(const LayoutReport& report, std::uint32_t volume,
                                           const std::vector<bool>& fragmented) {
    const std::vector<FileLayout>& files = report.layout.files;
    std::vector<std::uint32_t> chosen;
    for (const std::uint32_t file : report.ranking) {
        if (files[file].volume == volume && chosen.size() < map_letters) chosen.push_back(file);
    }
    std::vector<std::uint32_t> others;
    for (std::uint32_t file = 0; file < files.size(); ++file) {
        if (files[file].volume == volume && !fragmented[file] &&
            std::ranges::any_of(files[file].extents, &Extent::has_address)) {
            others.push_back(file);
        }
    }
    const auto last =
        others.begin() + static_cast<std::ptrdiff_t>(std::min(others.size(), map_letters - chosen.size()));
    std::partial_sort(others.begin(), last, others.end(), [&files](std::uint32_t a, std::uint32_t b) {
        return std::tie(files[b].size, a) < std::tie(files[a].size, b);
    });
    chosen.insert(chosen.end(), others.begin(), last);
    return chosen;
}

/// `first_pieces` are those of the first volume.
void walk_disks(LayoutReport& report, std::vector<Piece> first_pieces) {
    const Layout& layout = report.layout;
    std::vector<bool> fragmented(layout.files.size() + layout.surroundings.size());
    for (const std::uint32_t file : report.ranking) fragmented[file] = true;
    if (layout.files.empty()) report.switches = 0;

    for (std::uint32_t volume = 0; volume < layout.volumes.size(); ++volume) {
        const auto is_mapped = [volume](const FileLayout& file) {
            return file.volume == volume && file.mapped;
        };
        if (std::ranges::none_of(layout.files, is_mapped)) continue;
        if (layout.volumes[volume].addresses == Addresses::per_file) {
            warn(report, {.code = "several_devices"_code,
                          .message = fmt::format("The files of {} may lie on different devices, so it has no "
                                                 "switches, neighbours or map.",
                                                 layout.volumes[volume].name)});
            continue;
        }
        std::vector<Piece> pieces = volume == 0 ? std::exchange(first_pieces, {}) : pieces_on(layout, volume);
        report.switches = report.switches.value_or(0) + count_switches(pieces);
        add_surroundings(pieces, layout, volume);
        // Blocks that copies share are one thing on the disk, and would look like fine interleaving.
        const auto copies = std::ranges::unique(
            pieces, {}, [](const Piece& piece) { return std::pair(piece.start, piece.length); });
        pieces.erase(copies.begin(), copies.end());
        const std::vector<Neighbour> neighbours = find_neighbours(pieces, fragmented);
        const auto added =
            report.neighbours.insert(report.neighbours.end(), neighbours.begin(), neighbours.end());
        std::ranges::inplace_merge(report.neighbours, added, {}, &Neighbour::file);
        if (report.options.map && !pieces.empty()) {
            const std::vector<std::uint32_t> lettered = files_to_letter(report, volume, fragmented);
            report.maps.push_back(
                {volume, draw_map(pieces, lettered, layout.volumes[volume].block), lettered});
        }
    }
}

}  // namespace

std::span<const Neighbour> LayoutReport::neighbours_of(const FileLayout& file) const {
    const auto index = static_cast<std::uint32_t>(&file - layout.files.data());
    const auto range = std::ranges::equal_range(neighbours, index, {}, &Neighbour::file);
    return {range.begin(), range.end()};
}

LayoutReport analyse(const Layout& layout, const LayoutOptions& options) {
    LayoutReport report{.layout = layout, .options = options, .warnings = layout.warnings};
    // Sorting the pieces takes about as long as all the measuring, and most layouts have one volume.
    std::future<std::vector<Piece>> first_pieces =
        std::async(launch_for(layout), pieces_on, std::cref(layout), 0U);
    measure_files_and_orders(report);
    walk_disks(report, first_pieces.get());
    find_remedies(report);
    report.findings = findings_of(report);
    return report;
}

}  // namespace fsshare
