#include "tree_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "remedies.hpp"
#include "scatter.hpp"

namespace fsshare {
namespace {

constexpr std::size_t most_directories_named = 3;

std::string worst_directories(const LayoutReport& report) {
    const auto cost = [&report](const DirectoryTotals* directory) {
        return report.options.depth ? directory->between_below + directory->below.extra
                                    : directory->between + directory->totals.extra;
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

std::string advice_on_the_tree(const LayoutReport& report) {
    if (const std::optional<std::string> reason = reason_not_to_mend_the_tree(report)) return *reason;
    std::string advice = "The command below moves the files next to each other, in the order of their names.";
    // ext lists a directory by a hash of the names, whatever order they were made in.
    const std::vector<Volume>& volumes = report.layout.volumes;
    const auto hashing = std::ranges::find_if(
        volumes, [](const Volume& volume) { return volume.kind().is(FileSystemType::lists_by_hash); });
    if (cost_in(report, ReadOrder::directory) && !is_scattered(report, ReadOrder::directory)) {
        advice += " That helps programs that go by name, but plain tar and grep may get much slower.";
    } else if (hashing != volumes.end()) {
        advice += fmt::format(
            " Plain tar and grep may gain little, as {} lists names in an order of its own.", hashing->type);
    }
    return advice;
}

}  // namespace

std::vector<std::string> tree_findings(const LayoutReport& report) {
    const std::optional<OrderCost>& by_name = cost_in(report, ReadOrder::name);
    if (!by_name) return {};
    const Seconds in_order = report.time_in_order;
    const std::optional<OrderCost>& by_directory = cost_in(report, ReadOrder::directory);
    const std::optional<OrderCost>& by_inode = cost_in(report, ReadOrder::inode);
    const std::string listing = by_directory ? format_duration(by_directory->time) : "";

    if (!is_scattered(report, ReadOrder::name)) {
        if (!is_scattered(report, ReadOrder::directory) || !is_much_quicker(by_name, by_directory)) return {};
        return {fmt::format(
            "The files lie in the order of their names. By the model, reading all that way takes {}, but {} "
            "as the directories list them, which tar and grep do. `tar --sort=name` takes the quick order.",
            format_duration(by_name->time), listing)};
    }
    std::vector<std::string> findings{
        fmt::format("The files lie scattered. By the model, reading all of them by name takes {}× as long as "
                    "if they lay in order, {} against {}.{}",
                    format_ratio(by_name->time / in_order), format_duration(by_name->time),
                    format_duration(in_order), worst_directories(report))};
    if (by_inode && is_much_quicker(by_inode, by_name) && is_much_quicker(by_inode, by_directory)) {
        findings.push_back(
            fmt::format("Reading them by inode takes {}, against {} as the directories list them. For a "
                        "backup, use `tar --sort=inode`.",
                        format_duration(by_inode->time), listing));
    } else if (is_much_quicker(by_directory, by_name)) {
        findings.push_back(fmt::format(
            "Reading them as the directories list them, which tar and grep do, takes only {}.{}", listing,
            by_inode && !is_much_quicker(by_directory, by_inode) ? " `tar --sort=inode` is as quick." : ""));
    }
    findings.push_back(advice_on_the_tree(report));
    return findings;
}

}  // namespace fsshare
