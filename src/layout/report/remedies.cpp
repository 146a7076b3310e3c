#include "remedies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/layout/mobility.hpp"
#include "scatter.hpp"

namespace fsshare {
namespace {

constexpr const char* mount_the_image =
    "For a command that mends them, mount the image and scan its mount point.";

Hindrance hindrance_of(const LayoutReport& report, const FileLayout& file) {
    return hindrance_for(file.traits, report.layout.volumes[file.volume]);
}

/// Why `mend` would leave it, however much room there is.
std::optional<std::string> lasting_obstacle(const LayoutReport& report, const FileLayout& file) {
    const Hindrance hindrance = hindrance_of(report, file);
    if (forbids_mending(hindrance)) return std::string(reason_for(hindrance));
    if (!yields_to_a_copy(hindrance) || !file.has(FileLayout::hard_linked)) return std::nullopt;
    return fmt::format("{} A copy would break the file's hard links.", reason_for(hindrance));
}

/// The options that some files need.
struct Needs {
    bool copy = false;
    Bytes shared;

    void add(const LayoutReport& report, const FileLayout& file) {
        const FileMeasures measures = report.measures_of(file);
        const bool stays =
            report.options.model.is_too_large_to_gather(measures.transfer) && !is_worth_mending(report, file);
        if (stays || !measures.fragments() || lasting_obstacle(report, file)) return;
        copy = copy || yields_to_a_copy(hindrance_of(report, file));
        shared += measures.space.shared;
    }
};

Mending call_of_mend(const LayoutReport& report, const Needs& needs, const std::vector<std::string>& paths,
                     const std::vector<std::string>& exclusions = {}) {
    const DiskModel& model = report.options.model;
    std::vector<std::string> words{shell_word(report.options.program), "mend"};
    Mending remedy{.command = {},
                   .needs =
                       "The files can stay in use, and only the places of their blocks change. It needs "
                       "their owner or root.",
                   .cautions = {}};
    if (needs.copy) {
        words.emplace_back("--copy");
        remedy.needs =
            "Where the kernel cannot move a file's blocks, a checked copy takes its place. That needs root, "
            "and a file that is open or has several names is left.";
    }
    if (needs.shared > Bytes{0}) {
        words.emplace_back("--unshare");
        remedy.cautions.push_back(
            fmt::format("--unshare takes up to {} more space, as snapshots or reflinks keep the old blocks. "
                        "Without it, shared blocks stay.",
                        rounded_size(needs.shared)));
    }
    if (model.seek != DiskModel().seek)
        words.push_back(fmt::format("--seek {:g}ms", model.seek.count() * 1000));
    if (model.per_second != DiskModel().per_second)
        words.push_back("--speed " + size_to_type(model.per_second));
    for (const std::string& pattern : exclusions) words.push_back("--exclude=" + shell_word(pattern));
    for (const std::string& path : paths)
        words.push_back(shell_word(path.starts_with('-') ? "./" + path : path));
    remedy.command = join(words, " ");
    return remedy;
}

/// The roots would then lead to files that the user has left out.
bool lacks_its_exclusions(const Layout& layout) {
    return layout.has_exclusions && layout.exclusions.empty();
}

}  // namespace

bool is_worth_mending(const LayoutReport& report, const FileLayout& file) {
    const FileMeasures measures = report.measures_of(file);
    return report.options.model.is_worth_removing(measures.extra - measures.incurable, measures.transfer);
}

std::optional<std::string> reason_not_to_mend(const LayoutReport& report, const FileLayout& file) {
    if (report.layout.source != "fiemap") return mount_the_image;
    if (std::optional<std::string> obstacle = lasting_obstacle(report, file)) return obstacle;
    const bool needs_a_copy = yields_to_a_copy(hindrance_of(report, file));
    const Volume& volume = report.layout.volumes[file.volume];
    const FileMeasures measures = report.measures_of(file);
    const Bytes allocated = volume.block * measures.blocks;
    const Bytes piece = allocated / measures.count;
    if (volume.has_room_for(needs_a_copy ? allocated * 2 : piece * 8) &&
        (!volume.free_space || volume.free_space->largest > piece))
        return std::nullopt;
    return "The free space is too small or too scattered to place it better, so free some first.";
}

std::optional<std::string> reason_not_to_mend_the_tree(const LayoutReport& report) {
    constexpr double least_notable_ratio = 1.1;
    const Layout& layout = report.layout;
    if (layout.source != "fiemap") return mount_the_image;
    if (lacks_its_exclusions(layout))
        return "For a command, scan the tree again, as the snapshot does not tell what was excluded.";
    if (layout.measured && layout.measured->high && *layout.measured->high < least_notable_ratio)
        return "No mending is advised, as the copy that was measured gained too little.";
    const auto is_forbidden = [&report](const FileLayout& file) {
        return lasting_obstacle(report, file).has_value();
    };
    if (!std::ranges::all_of(layout.files, is_forbidden)) return std::nullopt;
    return "That cannot be mended. " + lasting_obstacle(report, layout.files.front()).value_or("");
}

void find_remedies(LayoutReport& report) {
    const Layout& layout = report.layout;
    if (is_scattered(report, ReadOrder::name) && !reason_not_to_mend_the_tree(report)) {
        Needs needs;
        for (const FileLayout& file : layout.files) needs.add(report, file);
        report.remedy = report.tree_remedy = call_of_mend(report, needs, layout.roots, layout.exclusions);
    }
    Needs of_all;
    std::vector<std::string> worst;
    std::size_t count = 0;
    for (const std::uint32_t index : report.ranking) {
        const FileLayout& file = layout.files[index];
        if (!is_worth_mending(report, file) || reason_not_to_mend(report, file)) continue;
        of_all.add(report, file);
        if (count++ < std::max<std::uint64_t>(1, report.options.top)) worst.emplace_back(file.path);
        if (count > report.options.top) continue;
        Needs own;
        own.add(report, file);
        report.remedies.push_back({.file = index, .how = call_of_mend(report, own, {worst.back()})});
    }
    if (report.remedy || count == 0) return;
    report.remedy = count == 1 || lacks_its_exclusions(layout)
                        ? call_of_mend(report, of_all, worst)
                        : call_of_mend(report, of_all, layout.roots, layout.exclusions);
}

std::string terms_of(const Mending& remedy) {
    return remedy.cautions.empty() ? remedy.needs : remedy.needs + " " + join(remedy.cautions, " ");
}

}  // namespace fsshare
