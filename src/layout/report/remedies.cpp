#include "remedies.hpp"

#include <fmt/format.h>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

/// A file is worth the trouble if its jumps add this share to its read time, and more than a few seeks.
constexpr double notable_share = 0.1;
constexpr double notable_seeks = 4;

/// Defragmenters mend each stretch of data by itself, so they leave every jump across a hole.
bool suits_the_defragmenter(const Layout& layout, const FileLayout& file, const FileMeasures& measures) {
    const Volume& volume = layout.volumes[file.volume];
    const bool works_there = volume.can_defragment || volume.type == "xfs" || volume.type == "btrfs";
    return works_there && (file.traits & FileLayout::immovable) == 0 &&
           measures.across_holes * 10 < measures.count;
}

FileRemedy by_defragmenter(const std::string& type, const std::string& path, const std::string& space) {
    if (type == "xfs") {
        return {.command = "xfs_fsr " + path,
                .needs = "It needs root and " + space +
                         ", and leaves the file as it is if that is written to meanwhile.",
                .cautions = {}};
    }
    const std::string needs = "It needs " + space + " and the right to write the file, which may be in use.";
    // btrfs moves the data only when it is flushed.
    return {.command = type == "btrfs"
                           ? fmt::format("btrfs filesystem defragment -f {0} && sync -f {0}", path)
                           : "e4defrag " + path,
            .needs = needs,
            .cautions = {}};
}

/// The copy takes the file's place only once it has its owner, is on the disk, and compares equal.
FileRemedy by_copy(const Layout& layout, const FileLayout& file, const FileMeasures& measures,
                   const std::string& space) {
    FileRemedy remedy{
        .command = fmt::format(
            R"((f={}; t=$(mktemp -p "${{f%/*}}/") && chown --reference="$f" "$t" && cp -a --reflink=never "$f" "$t" && sync "$t" && cmp "$f" "$t" && mv -f "$t" "$f" || {{ rm -f "$t"; false; }}))",
            argument_for(file.path.find('/') == std::string_view::npos ? "./" + std::string(file.path)
                                                                       : file.path)),
        .needs = "It replaces the file by a copy, so it needs " + space +
                 ", and no program may have the file open.",
        .cautions = {}};
    if ((file.traits & FileLayout::hard_linked) != 0) {
        remedy.cautions.emplace_back("This breaks its hard links: its other names keep the old copy.");
    } else if (!layout.knows_the_tree) {
        remedy.cautions.emplace_back(
            "This breaks any hard links to it, and the snapshot does not say whether it has some.");
    }
    if (measures.space.unwritten + measures.space.past_end > Bytes{0})
        remedy.cautions.emplace_back("The copy lacks the space that was preallocated.");
    return remedy;
}

}  // namespace

std::string argument_for(std::string_view path) {
    return shell_word(path.starts_with('-') ? "./" + std::string(path) : std::string(path));
}

bool is_worth_mending(const LayoutReport& report, const FileLayout& file) {
    const FileMeasures measures = report.measures_of(file);
    const Seconds curable = measures.extra - measures.incurable;
    return curable > measures.ideal * notable_share && curable > report.options.model.seek * notable_seeks;
}

bool has_room_to_mend(const LayoutReport& report, const FileLayout& file) {
    const Volume& volume = report.layout.volumes[file.volume];
    if (!volume.free_space) return true;
    const FileMeasures measures = report.measures_of(file);
    const Bytes allocated = volume.block * measures.blocks;
    return volume.free_space->bytes >= allocated && volume.free_space->largest > allocated / measures.count;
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
        FileRemedy remedy = suits_the_defragmenter(layout, file, measures)
                                ? by_defragmenter(volume.type, argument_for(file.path), space)
                                : by_copy(layout, file, measures, space);
        remedy.file = index;
        if (measures.space.shared > Bytes{0}) {
            remedy.cautions.push_back(
                fmt::format("This unshares the {} that it shares with reflink copies or snapshots, so it "
                            "then takes its full space.",
                            rounded_size(measures.space.shared)));
        }
        remedies.push_back(std::move(remedy));
    }
    return remedies;
}

std::string terms_of(const FileRemedy& remedy) {
    return remedy.cautions.empty() ? remedy.needs : remedy.needs + " " + join(remedy.cautions, " ");
}

}  // namespace fsshare
