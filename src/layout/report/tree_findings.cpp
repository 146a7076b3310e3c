#include "tree_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "remedies.hpp"

namespace fsshare {
namespace {

/// The jumps between files are worth a finding if they add this share to the time, and more than a few seeks.
constexpr double notable_scatter = 0.25;
constexpr double notable_jumps = 16;
/// The worst that was seen in the kernel's writeback to a slow disk.
constexpr std::uint64_t files_per_change_of_cpu = 4;
constexpr std::size_t most_directories_named = 3;

const std::optional<OrderCost>& cost_in(const LayoutReport& report, ReadOrder order) {
    return report.orders.at(static_cast<std::size_t>(order));
}

std::string worst_directories(const LayoutReport& report) {
    const auto cost = [&report](const DirectoryTotals* directory) {
        return report.options.depth ? directory->between_below : directory->between;
    };
    std::vector<const DirectoryTotals*> worst;
    for (const DirectoryTotals& directory : report.directories) {
        // A directory that holds everything would always win.
        if (cost(&directory) > report.options.model.seek * 2 &&
            (!report.options.depth || directory.below.files < report.totals.files))
            worst.push_back(&directory);
    }
    if (report.directories.size() < 2 || worst.empty()) return "";
    const std::size_t count = std::min(worst.size(), most_directories_named);
    std::ranges::stable_sort(worst, std::greater(), cost);
    std::vector<std::string> names;
    for (const DirectoryTotals* directory : std::span(worst).first(count))
        names.push_back(fmt::format("{} ({})", directory->path, format_duration(cost(directory))));
    return fmt::format(" Most is lost in {}.", listed(names, "and"));
}

bool has_room_for_a_copy(const LayoutReport& report) {
    const std::vector<Volume>& volumes = report.layout.volumes;
    if (volumes.size() != 1) return true;
    const Volume& volume = volumes.front();
    return !volume.free_space || volume.free_space->bytes > volume.block * report.totals.blocks;
}

bool suffers_from_changes_of_cpu(const LayoutReport& report) {
    const std::uint64_t jumps = report.jumps_of_a_copy.placed_by_cpu / files_per_change_of_cpu;
    return report.options.model.seek * static_cast<double>(jumps) > report.time_of_a_copy * notable_scatter;
}

/// Only tar writes in exactly this order: rsync takes a directory's files first, and cp goes by inode.
std::string copy_command(const std::string& from, const std::string& to) {
    // tar -C would take a backslash in the name for an escape.
    return fmt::format(
        "`mkdir {1} && (cd {0} && tar --sort=name --one-file-system --xattrs -Scf - .) | (cd {1} && tar "
        "--xattrs-include='*' -xpf -)`",
        from, to);
}

std::string how_to_copy(const LayoutReport& report) {
    const Layout& layout = report.layout;
    if (layout.has_exclusions) {
        return "Excluded files may lie between them. Scan without --exclude to see whether a copy would "
               "help.";
    }
    const std::string root(without_last_slash(layout.roots.empty() ? "" : layout.roots.front()));
    const bool has_room = has_room_for_a_copy(report);

    const bool fits_beside = layout.source == "fiemap" && layout.roots.size() == 1 && has_room &&
                             !layout.has_mount_point && !root.ends_with('.') && root != "/" &&

                             std::ranges::count(layout.volumes, root, &Volume::name) == 0;
    const bool has_links = std::ranges::any_of(
        layout.files, [](const FileLayout& file) { return file.has(FileLayout::hard_linked); });
    return fmt::format(
        "A copy that is made in name order mends that. It needs {} of free space{}, and root to keep the "
        "owners: {}. "
        "Check the copy, then swap the two while nothing uses the files.{}{}",
        rounded_size(layout.volumes.front().block * report.totals.blocks),
        has_room ? "" : ", which this file system lacks",
        fits_beside ? copy_command(with_directory(root), with_directory(root + ".new"))
                    : copy_command("DIR", "NEW_DIR"),
        has_links || !layout.knows_the_tree ? " Hard links from outside the tree would keep the old files."
                                            : "",
        report.totals.space.shared > Bytes{0} ? " Files that share blocks would each take their full space."
                                              : "");
}

}  // namespace

std::vector<std::string> tree_findings(const LayoutReport& report) {
    const std::optional<OrderCost>& by_name = cost_in(report, ReadOrder::name);
    if (!by_name) return {};
    const Seconds copy = report.time_of_a_copy;
    // Pieces that a copy would not have are another finding's matter.
    const Seconds pieces = std::max(
        Seconds{}, report.totals.extra -
                       report.options.model.seek * static_cast<double>(report.jumps_of_a_copy.inside_files));
    const auto is_scattered = [&](const std::optional<OrderCost>& order) {
        const Seconds lost = order ? order->time - pieces - copy : Seconds{};
        return lost > (copy + pieces) * notable_scatter && lost > report.options.model.seek * notable_jumps;
    };
    const std::optional<OrderCost>& by_directory = cost_in(report, ReadOrder::directory);
    const std::optional<OrderCost>& by_inode = cost_in(report, ReadOrder::inode);
    const std::string listing = by_directory ? format_duration(by_directory->time) : "";

    if (!is_scattered(by_name)) {
        if (!by_directory || !is_scattered(by_directory) ||
            by_directory->time < by_name->time * (1 + notable_scatter))
            return {};
        return {fmt::format(
            "The files lie in the order of their names. By the model, reading all that way takes {}, but {} "
            "as the directories list them, which tar and grep do. `tar --sort=name` takes the quick order.",
            format_duration(by_name->time), listing)};
    }
    std::vector<std::string> findings{
        fmt::format("The files lie scattered. By the model, reading all of them by name takes {}× as long as "
                    "a fresh copy would, {} against {}.{}",
                    format_ratio(by_name->time / copy), format_duration(by_name->time), format_duration(copy),
                    worst_directories(report))};
    if (by_inode && by_directory &&
        by_inode->time * (1 + notable_scatter) < std::min(by_name->time, by_directory->time)) {
        findings.push_back(
            fmt::format("Reading them by inode takes {}, against {} as the directories list them. For a "
                        "backup, use `tar --sort=inode`.",
                        format_duration(by_inode->time), listing));
    } else if (by_directory && by_directory->time * (1 + notable_scatter) < by_name->time) {
        findings.push_back(fmt::format(
            "Reading them as the directories list them, which tar and grep do, takes only {}.{}", listing,
            by_inode && by_inode->time < by_directory->time * (1 + notable_scatter)
                ? " `tar --sort=inode` is as quick."
                : ""));
    }
    findings.push_back(how_to_copy(report));
    if (!report.layout.has_exclusions && suffers_from_changes_of_cpu(report)) {
        findings.push_back(fmt::format(
            "On ext4, the copy can still jump at one small file in {}. For the full gain, have one CPU write "
            "it: "
            "set /sys/bus/workqueue/devices/writeback/cpumask to 1, copy, run sync, and set it back.",
            files_per_change_of_cpu));
    }
    return findings;
}

}  // namespace fsshare
