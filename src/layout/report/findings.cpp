#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

/// A file is worth the trouble if its jumps add this share to its read time, and more than a few seeks.
constexpr double notable_share = 0.1;
constexpr double notable_seeks = 4;

bool is_notable(const LayoutReport& report, const FileLayout& file) {
    const FileMeasures measures = report.measures_of(file);
    const Seconds curable = measures.extra - measures.across_holes;
    return curable > measures.ideal * notable_share && curable > report.options.model.seek * notable_seeks;
}

std::string remedy_for(const LayoutReport& report, const FileLayout& file) {
    const Volume& volume = report.layout.volumes[file.volume];
    const FileMeasures measures = report.measures_of(file);
    const Bytes allocated = volume.block * measures.blocks;
    if (volume.free_space &&
        (volume.free_space->bytes < allocated || volume.free_space->largest <= allocated / measures.count)) {
        return "The free space is too small or too scattered to place it better, so free some first.";
    }
    std::string remedy = "a fresh copy";
    if (volume.type == "ext4") remedy = "`e4defrag FILE`";
    if (volume.type == "xfs") remedy = "`xfs_fsr FILE`";
    if (volume.type == "btrfs") remedy = "`btrfs filesystem defragment FILE`";
    const bool shares = std::ranges::any_of(report.ranking, [&report](std::uint32_t other) {
        return report.measures_of(report.layout.files[other]).space.shared > Bytes{0};
    });
    return fmt::format(
        "Try {}{}.{}", remedy, report.layout.source == "ext2fs" ? ", once the image is mounted" : "",
        shares ? " A file that shares blocks with copies or snapshots then takes its full space." : "");
}

void advise(const LayoutReport& report, std::vector<std::string>& findings) {
    const auto notable = [&report](std::uint32_t file) {
        return is_notable(report, report.layout.files[file]);
    };
    const auto worst = std::ranges::find_if(report.ranking, notable);
    if (worst == report.ranking.end()) {
        const FileMeasures first = report.measures_of(report.layout.files[report.ranking.front()]);
        findings.push_back(fmt::format(
            "No file would gain enough from defragmenting{}.",
            first.across_holes > first.extra / 2 ? "; the worst is sparse, and its holes would stay" : ""));
        return;
    }
    const FileLayout& file = report.layout.files[*worst];
    const Volume& volume = report.layout.volumes[file.volume];
    const auto count = std::ranges::count_if(report.ranking, notable);
    findings.push_back(
        count == 1 ? fmt::format("{} would gain from defragmenting. {}", file.path, remedy_for(report, file))
                   : fmt::format("{} files would gain from defragmenting, most of all {}. {}", count,
                                 file.path, remedy_for(report, file)));

    const std::span<const Neighbour> neighbours = report.neighbours_of(file);
    if (!neighbours.empty() && neighbours.front().contacts * 2 >= report.measures_of(file).count) {
        findings.push_back(fmt::format(
            "The pieces of {} alternate with those of {}, as when files grow together. Preallocating "
            "them, or writing larger blocks, usually prevents that.",
            file.path, report.layout.files[neighbours.front().other].path));
    }
    if (volume.rotational == false) {
        findings.emplace_back(
            "This device does not rotate, so the model of a hard disk overstates the cost unless --seek and "
            "--speed describe it.");
    }
}

}  // namespace

std::vector<std::string> findings_of(const LayoutReport& report) {
    const Totals& totals = report.totals;
    const std::uint64_t known = totals.files - totals.unknown_files;
    if (known == 0) return {};
    const std::string scope = totals.unknown_files > 0 ? " that could be counted" : "";
    if (totals.fragmented_files == 0) return {fmt::format("No file{} is in pieces.", scope)};

    const std::string share =
        known == 1 ? "The only file" : fmt::format("{} of {} files", totals.fragmented_files, known);
    std::vector<std::string> findings{
        fmt::format("{}{} {} in pieces. By the model, reading everything once takes {} ({}) longer.", share,
                    scope, totals.fragmented_files == 1 ? "is" : "are", format_duration(totals.extra),
                    format_percent(totals.extra / totals.ideal))};
    advise(report, findings);
    return findings;
}

}  // namespace fsshare
