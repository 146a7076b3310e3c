#include "remedies.hpp"

#include <fmt/format.h>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

/// A file is worth the trouble if its jumps add this share to its read time, and more than a few seeks.
constexpr double notable_share = 0.1;
constexpr double notable_seeks = 4;

bool breaks_at_holes(const FileMeasures& measures) {
    return measures.across_holes * 10 >= measures.count;
}

/// Defragmenters mend each stretch of data by itself, so they leave every jump across a hole.
bool suits_the_defragmenter(const Layout& layout, const FileLayout& file, const FileMeasures& measures) {
    const Volume& volume = layout.volumes[file.volume];

    // btrfs leaves preallocated extents where they are.
    const bool is_mostly_unwritten = volume.type == "btrfs" && measures.space.unwritten * 2 > file.size;
    return volume.can_defragment && !file.has(FileLayout::immovable) && !is_mostly_unwritten &&
           !breaks_at_holes(measures);
}

Mending by_defragmenter(const std::string& type, const std::string& path, const std::string& space) {
    const auto remedy = [&space](std::string command, const char* rights) {
        return Mending{.command = std::move(command),
                       .needs = fmt::format("It needs {}, and {}", space, rights),
                       .cautions = {}};
    };
    // Without -v, it says nothing when it gives up.
    if (type == "xfs")
        return remedy("xfs_fsr -v " + path, "root. It gives up if the file is written to meanwhile.");
    if (type == "btrfs") {
        // btrfs moves the data only when it is flushed.
        return remedy(fmt::format("btrfs filesystem defragment -f {0} && sync -f {0}", path),
                      "the right to write the file. The file can stay in use.");
    }
    return remedy("e4defrag " + path,
                  "root or the owner of the file and its directory. The file can stay in use.");
}

/// The copy takes the file's place only once it has its owner, is on the disk, and compares equal.
Mending by_copy(const Layout& layout, const FileLayout& file, const FileMeasures& measures,
                const std::string& space) {
    Mending remedy{
        .command = fmt::format(
            R"((f={}; t=$(mktemp -p "${{f%/*}}/" mending.XXXXXX) && trap 'rm -f "$t"' EXIT && trap 'exit 1' HUP INT TERM && {}chown --reference="$f" "$t" && cp -a --reflink=never "$f" "$t" && sync "$t" && cmp "$f" "$t" && mv -f "$t" "$f"))",
            with_directory(file.path), file.has(FileLayout::no_cow) ? R"(chattr +C "$t" && )" : ""),
        .needs = "It replaces the file by a copy, so it needs " + space +
                 ", and no program may have the file open.",
        .cautions = {}};
    if (file.has(FileLayout::hard_linked)) {
        remedy.cautions.emplace_back("This breaks its hard links: its other names keep the old copy.");
    } else if (!layout.knows_the_tree) {
        remedy.cautions.emplace_back(
            "This breaks any hard links to it, and the snapshot does not say whether it has some.");
    }
    if (measures.space.unwritten + measures.space.past_end > Bytes{0})
        remedy.cautions.emplace_back("The copy lacks the space that was preallocated.");
    if (layout.volumes[file.volume].block * measures.blocks < file.size)
        remedy.cautions.emplace_back("Its holes stay, and blocks of zeros may become holes too.");
    if (breaks_at_holes(measures) && !layout.volumes[file.volume].type.starts_with("ext")) {
        remedy.cautions.emplace_back(
            "Each stretch between holes is placed by itself, so small gaps in the free space can leave the "
            "copy in pieces. If so, only a copy to another file system helps.");
    }
    return remedy;
}

}  // namespace

std::string with_directory(std::string_view path) {
    return shell_word(path.starts_with('/') || path.starts_with("./") ? std::string(path)
                                                                      : "./" + std::string(path));
}

bool is_worth_mending(const LayoutReport& report, const FileLayout& file) {
    const FileMeasures measures = report.measures_of(file);
    const Seconds curable = measures.extra - measures.incurable;
    // A measurement of this very file outweighs the model.
    if (const std::optional<MeasuredCost>& measured = report.layout.measured;
        measured && report.layout.files.size() == 1 && measured->low > 1 + notable_share)
        return curable > Seconds{};
    return curable > measures.ideal * notable_share && curable > report.options.model.seek * notable_seeks;
}

bool has_room_to_mend(const LayoutReport& report, const FileLayout& file) {
    const Volume& volume = report.layout.volumes[file.volume];
    const FileMeasures measures = report.measures_of(file);
    const Bytes allocated = volume.block * measures.blocks;
    return volume.has_room_for(allocated) &&
           (!volume.free_space || volume.free_space->largest > allocated / measures.count);
}

std::vector<FileRemedy> remedies_for(const LayoutReport& report) {
    const Layout& layout = report.layout;
    std::vector<FileRemedy> remedies;
    for (const std::uint32_t index : report.ranking) {
        if (layout.source != "fiemap" || remedies.size() >= report.options.top) break;
        const FileLayout& file = layout.files[index];
        if (!is_worth_mending(report, file) || !has_room_to_mend(report, file)) continue;
        const FileMeasures measures = report.measures_of(file);
        const Volume& volume = layout.volumes[file.volume];
        const std::string space = rounded_size(volume.block * measures.blocks) + " of free space";
        Mending remedy =
            suits_the_defragmenter(layout, file, measures)
                ? by_defragmenter(
                      volume.type,
                      shell_word((file.path.starts_with('-') ? "./" : "") + std::string(file.path)), space)
                : by_copy(layout, file, measures, space);
        if (file.has(FileLayout::locked)) {
            remedy.cautions.emplace_back(
                "It works only once the file is neither immutable nor append-only: see `lsattr` and "
                "`chattr`.");
        }
        if (measures.space.shared > Bytes{0}) {
            remedy.cautions.push_back(
                fmt::format("This unshares the {} that it shares with reflink copies or snapshots, so it "
                            "then takes its full space.",
                            rounded_size(measures.space.shared)));
        }
        remedies.push_back({.file = index, .how = std::move(remedy)});
    }
    return remedies;
}

std::string terms_of(const Mending& remedy) {
    return remedy.cautions.empty() ? remedy.needs : remedy.needs + " " + join(remedy.cautions, " ");
}

}  // namespace fsshare
