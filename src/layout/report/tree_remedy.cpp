#include "tree_remedy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "remedies.hpp"
#include "scatter.hpp"

namespace fsshare {
namespace {

/// The worst that was seen in the kernel's writeback to a slow disk.
constexpr std::uint64_t files_per_change_of_cpu = 4;
constexpr double least_notable_ratio = 1.1;
/// Its parent does not exist, so the command fails at once if it is left as it is.
constexpr const char* placeholder = "/NEW/DIR";

bool any_file_is(FileLayout::Trait trait, const Layout& layout) {
    return std::ranges::any_of(layout.files, [trait](const FileLayout& file) { return file.has(trait); });
}

/// Why the copy cannot be made beside the tree.
std::optional<std::string> reason_to_go_elsewhere(const LayoutReport& report, Bytes space) {
    if (report.layout.has_mount_point) return "The tree is a whole mount";
    if (!report.layout.volumes.front().has_room_for(space)) return "This file system lacks the room";
    if (free_space_would_cut_up_a_copy(report)) return "The free space here is too scattered";
    return std::nullopt;
}

/// Only tar writes in exactly this order: rsync takes a directory's files first, and cp goes by inode.
/// tar -C would take a backslash in the name for an escape.
std::string copy_command(std::string_view root, std::string_view to, bool as_subvolume) {
    const std::vector<std::string> steps{
        "cd -P " + with_directory(root), fmt::format("to={}", to),
        as_subvolume ? R"(btrfs subvolume create "$to" && chmod 700 "$to")" : R"(mkdir -m 700 "$to")",
        // An ACL from the new parent would pass to every file, and let more people read them.
        R"(case $(ls -ld "$to") in ??????????+*) setfacl -b "$to"; esac)",
        // tar only warns of an ACL that it cannot set, so anything that it says is a failure. Its status
        // becomes text too, or the ! would turn it into success under pipefail.
        R"(tar --sort=name --one-file-system --numeric-owner --xattrs -Scf - . | (cd "$to" && ! (tar --same-owner --warning=no-timestamp --xattrs-include='*' -xpf - 2>&1 || echo failed) | grep .))",
        R"(sync -f "$to")",
        // A pipe hides the first tar's failure, and tar leaves some things out without failing.
        R"(diff -rq --no-dereference . "$to")"};
    return "(" + join(steps, " && ") + ")";
}

std::vector<std::string> cautions_about_a_copy(const LayoutReport& report, bool is_beside) {
    const Layout& layout = report.layout;
    std::vector<std::string> cautions;
    if (!is_beside) {
        cautions.emplace_back(
            "Choose a place that is as private as this one. The copy is not guarded by the directories above "
            "the tree, nor by any encryption of its disk.");
    }
    if (any_file_is(FileLayout::hard_linked, layout))
        cautions.emplace_back("Hard links from outside the tree would keep the old files.");
    if (report.totals.space.shared > Bytes{0})
        cautions.emplace_back("Files that share blocks would each take their full space.");
    if (is_beside &&
        would_slow_a_copy(report, report.jumps_of_a_copy.placed_by_cpu / files_per_change_of_cpu)) {
        cautions.push_back(fmt::format(
            "On ext4, the copy can still jump at one small file in {}. For the full gain, have one CPU write "
            "it: set /sys/bus/workqueue/devices/writeback/cpumask to 1, copy, and set it back.",
            files_per_change_of_cpu));
    }
    return cautions;
}

}  // namespace

std::optional<std::string> reason_against_a_copy(const LayoutReport& report) {
    const Layout& layout = report.layout;
    if (layout.has_exclusions) {
        return "Excluded files may lie between them. Scan without --exclude to see whether a copy would "
               "help.";
    }
    if (layout.measured && layout.measured->high && *layout.measured->high < least_notable_ratio)
        return "No copy is advised, as the one that was measured gained too little.";
    return std::nullopt;
}

std::optional<std::string> lack_of_a_command(const LayoutReport& report) {
    const Layout& layout = report.layout;
    if (layout.source != "fiemap") return "For a command, mount the image and scan the tree there.";
    if (!layout.knows_the_tree) return "For a command, scan the tree again.";
    if (layout.roots.size() != 1 || layout.volumes.size() != 1)
        return "For a command, scan one directory by itself.";
    if (any_file_is(FileLayout::encrypted, layout)) {
        return "But it holds encrypted files, and a copy is encrypted only inside an encrypted directory, so "
               "no command is given.";
    }
    if (!layout.encrypted_directories.empty()) {
        return fmt::format("But {} is encrypted, and its copy would not be, so no command is given.",
                           layout.encrypted_directories.front());
    }
    // It may hide a mount, or be encrypted.
    if (!layout.skipped.empty()) {
        return fmt::format(
            "But the scan could not read {}, so it cannot tell whether a copy would be safe. For a command, "
            "scan again once all of the tree can be read.",
            layout.skipped.front().path);
    }
    const std::string_view root = without_last_slash(layout.roots.front());
    const auto inner =
        std::ranges::find_if(layout.boundaries, [root](const std::string& path) { return path != root; });
    if (inner == layout.boundaries.end()) return std::nullopt;
    return fmt::format(
        "But a copy of this tree would lack the mounts and subvolumes in it, such as {}. For a command, scan "
        "a directory that holds none.",
        *inner);
}

std::optional<Mending> tree_remedy_for(const LayoutReport& report) {
    if (!is_scattered(report, ReadOrder::name) || reason_against_a_copy(report) || lack_of_a_command(report))
        return std::nullopt;
    const Layout& layout = report.layout;
    const Bytes space = space_of_a_copy(layout);
    const std::optional<std::string> elsewhere = reason_to_go_elsewhere(report, space);
    const std::string where =
        elsewhere
            ? fmt::format("{}, so replace {} by the full path of a new directory on another file system.",
                          *elsewhere, placeholder)
            : "It makes the copy beside the tree, with .new after its name.";
    return Mending{.command = copy_command(without_last_slash(layout.roots.front()),
                                           elsewhere ? placeholder : R"("$PWD.new")",
                                           !elsewhere && !layout.boundaries.empty()),
                   .needs = fmt::format(
                       "{} It needs about {} of free space, and root to keep every owner and attribute. "
                       "Flags set by chattr are not copied. Stop what writes to the files first. Swap the "
                       "two only if it ends without an error, which means that their contents compare equal.",
                       where, rounded_size(space)),
                   .cautions = cautions_about_a_copy(report, !elsewhere)};
}

}  // namespace fsshare
