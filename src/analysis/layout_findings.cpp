#include "layout_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

/// A file is worth the trouble if its jumps add this share to its read time, and more than a few seeks.
constexpr double notable_share = 0.1;
constexpr double notable_seeks = 4;

bool is_notable(const LayoutReport& report, const FileLayout& file) {
    const FileMeasures measures = report.measures_of(file);
    return measures.extra > measures.ideal * notable_share &&
           measures.extra > report.options.model.seek * notable_seeks;
}

std::string remedy_on(const Volume& volume) {
    if (volume.type == "ext4") return "`e4defrag FILE` rewrites one";
    if (volume.type == "xfs") return "`xfs_fsr FILE` rewrites one";
    if (volume.type == "btrfs")
        return "`btrfs filesystem defragment FILE` rewrites one, but ends its sharing with snapshots";
    return "A fresh copy of one is usually in few pieces";
}

void advise(const LayoutReport& report, std::vector<std::string>& findings) {
    const auto notable = [&report](std::uint32_t file) {
        return is_notable(report, report.layout.files[file]);
    };
    const auto worst = std::ranges::find_if(report.ranking, notable);
    if (worst == report.ranking.end()) {
        findings.emplace_back("No file loses enough to be worth defragmenting.");
        return;
    }
    const FileLayout& file = report.layout.files[*worst];
    const Volume& volume = report.layout.volumes[file.volume];
    const auto count = static_cast<std::uint64_t>(std::ranges::count_if(report.ranking, notable));
    findings.push_back(fmt::format("{} would gain from defragmenting, most of all {}. {}.",
                                   counted(count, "file"), file.path, remedy_on(volume)));

    const std::span<const Neighbour> neighbours = report.neighbours_of(file);
    if (!neighbours.empty() && neighbours.front().contacts * 2 >= report.measures_of(file).count) {
        findings.push_back(fmt::format(
            "Its pieces alternate with those of {}, as when files grow together. Preallocating them, "
            "or writing larger blocks, usually prevents that.",
            report.layout.files[neighbours.front().other].path));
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

    std::vector<std::string> findings{fmt::format(
        "{} of {}{} {} in pieces. By the model, reading every file once takes {} longer for it, or {}.",
        totals.fragmented_files, counted(known, "file"), scope, totals.fragmented_files == 1 ? "is" : "are",
        format_duration(totals.extra), format_percent(totals.extra / totals.ideal))};
    advise(report, findings);
    return findings;
}

}  // namespace fsshare
