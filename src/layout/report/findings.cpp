#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "remedies.hpp"
#include "tree_findings.hpp"

namespace fsshare {
namespace {

void add_measured(const MeasuredCost& measured, std::vector<std::string>& findings) {
    if (std::optional<std::string> cached = finding_about(measured.disk_cache))
        findings.push_back(std::move(*cached));
    if (!measured.ratio) return;
    const std::string cache = few_words_on(measured.disk_cache);
    const std::string what = fmt::format("{}{} ({})", measured.sampled ? "a sample of " : "",
                                         counted(measured.files, "file"), rounded_size(measured.bytes));
    const std::string range =
        measured.low && measured.high
            ? fmt::format(" ({}–{})", format_bound(*measured.low), format_bound(*measured.high))
            : "";
    std::string conclusion = " The rounds were too few to be sure.";
    if (measured.verdict == "slower") {
        conclusion = "";
    } else if (measured.verdict == "same" || measured.verdict == "faster") {
        conclusion = " A copy would gain nothing worth having.";
    } else if (measured.high) {
        conclusion = fmt::format(" A copy may not help, and would save {:.0f}% of the time at most.",
                                 std::ceil(100 * std::max(0.0, 1 - 1 / *measured.high)));
    }
    findings.push_back(
        fmt::format("Measured: reading {} takes {}× as long{} as reading a fresh copy, {} against {}{}.{}",
                    what, format_ratio(*measured.ratio), range, format_duration(measured.as_they_lie),
                    format_duration(measured.as_a_copy), cache.empty() ? "" : " (" + cache + ")",
                    conclusion) +
        (measured.sampled ? " The range is for that sample; another may differ more." : ""));
    for (const SpeedChange& change : measured.speed_changes) findings.push_back(finding_about(change));
}

/// False if no file is worth mending.
bool add_worst_file(const LayoutReport& report, std::vector<std::string>& findings) {
    const auto notable = [&report](std::uint32_t file) {
        const FileLayout& own = report.layout.files[file];
        // Beside a file that can be mended, its snapshots are only noise.
        return is_worth_mending(report, own) && (report.remedies.empty() || !own.has(FileLayout::read_only));
    };
    auto worst = std::ranges::find_if(report.ranking, notable);
    if (worst == report.ranking.end()) {
        const FileMeasures first = report.measures_of(report.layout.files[report.ranking.front()]);
        findings.push_back(fmt::format(
            "No file would gain enough from defragmenting{}.",
            first.incurable > first.extra / 2
                ? "; the worst is largely compressed or unwritten, and such blocks cannot be moved"
                : ""));
        return false;
    }
    if (!report.remedies.empty()) worst = std::ranges::find(report.ranking, report.remedies.front().file);
    const FileLayout& file = report.layout.files[*worst];
    const auto count = std::ranges::count_if(report.ranking, notable);
    const std::string which =
        count == 1 ? fmt::format("{} would gain from defragmenting.", file.path)
                   : fmt::format("{} files would gain from defragmenting, most of all {}.", count, file.path);
    findings.push_back(which + " " + reason_not_to_mend(report, file).value_or("The command is below."));

    const std::span<const Neighbour> neighbours = report.neighbours_of(file);
    if (!neighbours.empty() && neighbours.front().contacts * 2 >= report.measures_of(file).count) {
        findings.push_back(
            fmt::format("The pieces of {} alternate with those of {}, as when files grow together. "
                        "Preallocating them, or writing larger blocks, usually prevents that.",
                        file.path, report.layout.file_at(neighbours.front().other).path));
    }
    return true;
}

/// A run is short if the seek to it adds over a tenth to the time for reading it.
void add_free_space(const LayoutReport& report, const Volume& volume, std::vector<std::string>& findings) {
    constexpr std::uint64_t fewest_runs = 16;
    if (!volume.free_space) return;
    const DiskModel& model = report.options.model;
    SizeHistogram::Bucket small;
    for (std::size_t bucket = 0; bucket + 1 < volume.free_space->histogram.buckets.size(); ++bucket) {
        if (model.transfer(SizeHistogram::start_of(bucket + 1)) > model.seek * 10) break;
        small.count += volume.free_space->histogram.buckets.at(bucket).count;
        small.bytes += volume.free_space->histogram.buckets.at(bucket).bytes;
    }
    if (small.count < fewest_runs || small.bytes * 2 <= volume.free_space->bytes) return;
    findings.push_back(
        fmt::format("Most of the free space on {} lies in {} small runs, of {} on average, so new files will "
                    "be cut up. Free more space, or copy the files to a fresh file system.",
                    volume.name, small.count, rounded_size(small.bytes / small.count)));
}

}  // namespace

std::vector<std::string> findings_of(const LayoutReport& report) {
    const Layout& layout = report.layout;
    const Totals& totals = report.totals;
    std::vector<std::string> findings;
    if (layout.measured) add_measured(*layout.measured, findings);

    const std::uint64_t known = totals.files - totals.unknown_files;
    const std::string scope = totals.unknown_files > 0 ? " that could be counted" : "";
    // Its own warning says that such an image is cut up by design, and cannot be changed.
    const bool is_mendable = std::ranges::count(layout.warnings, "shared_blocks"_code, &Note::code) == 0;
    const std::vector<std::string> about_the_tree =
        is_mendable ? tree_findings(report) : std::vector<std::string>();
    findings.insert(findings.end(), about_the_tree.begin(), about_the_tree.end());
    bool worth_mending = false;
    if (totals.fragmented_files > 0) {
        const std::string share =
            known == 1 ? "The only file" : fmt::format("{} of {} files", totals.fragmented_files, known);
        findings.push_back(
            fmt::format("{}{} {} in pieces. By the model, reading takes {}× as long as without the pieces, "
                        "which is {} more.",
                        share, scope, totals.fragmented_files == 1 ? "is" : "are",
                        format_ratio(1 + totals.extra / totals.ideal), format_duration(totals.extra)));
        worth_mending = is_mendable && add_worst_file(report, findings);
    } else if (totals.files == 0) {
        findings.emplace_back(layout.has_exclusions ? "--exclude leaves no files."
                                                    : "There are no files here.");
    } else if (known > 0) {
        findings.push_back(fmt::format("No file{} is in pieces.", scope));
    }
    for (const Volume& volume : layout.volumes) add_free_space(report, volume, findings);

    if (known > 0 && is_mendable && !worth_mending && about_the_tree.empty()) {
        findings.emplace_back(
            "The order inside a file cannot be seen from here. A database in one piece may still gain much "
            "from its own rebuild, such as SQLite's VACUUM.");
    }
    const bool rests_on_the_model =
        (worth_mending || !about_the_tree.empty()) && !report.options.seek_was_given;
    if (rests_on_the_model && layout.measured && layout.measured->ratio) {
        findings.emplace_back(
            "Go by the measured figure. The model is of a typical hard disk, not of this one.");
    } else if (rests_on_the_model && std::ranges::any_of(layout.volumes, [](const Volume& volume) {
                   return volume.rotational == false;
               })) {
        findings.emplace_back(
            "This device does not rotate, so the model of a hard disk overstates the cost. --measure gives "
            "the true cost, or --seek and --speed describe the device.");
    }
    return findings;
}

}  // namespace fsshare
