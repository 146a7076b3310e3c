#include "storage_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/figure.hpp"

namespace fsshare {
namespace {

constexpr const char* disk_cached = "disk_cached"_code;

std::size_t cells_flagged(const Report& report, const char* code) {
    std::size_t count = 0;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells)
            count += static_cast<std::size_t>(std::ranges::count(cell.flags, code));
    }
    return count;
}

}  // namespace

DiskCache disk_cache_of(const Result& result) {
    std::optional<DiskCache> worst;
    for (const auto& [number, execution] : result.executions) {
        const DiskCache& own = execution.beginning.disk_cache;
        if (!worst || std::tie(own.state, own.bytes) > std::tie(worst->state, worst->bytes)) worst = own;
    }
    return worst.value_or(DiskCache());
}

void withhold_if_cached(CellReport& cell, const PairedSamples& samples) {
    const auto is_cached = [](const Measurement* trial) { return came_from_disk_cache(*trial); };
    if (std::ranges::none_of(samples.baseline, is_cached) && std::ranges::none_of(samples.variant, is_cached))
        return;
    cell.estimate.reset();
    cell.ratio_of_means.reset();
    cell.samples_to_settle.reset();
    cell.trimmed = 0;
    cell.verdict = Verdict::inconclusive;
    cell.reason = "the reads came from the disk's own cache";
    for (ArmReport* arm : {&cell.baseline, &cell.variant}) arm->figures.set(rate_figure, {});
    cell.flags.emplace_back(disk_cached);
    cell.weighty_flags = {disk_cached};
}

bool is_withheld(const CellReport& cell) {
    return std::ranges::count(cell.flags, disk_cached) > 0;
}

void warn_about_storage(Report& report, const Result& result, const SampleIndex& index) {
    const auto warn = [&report](const char* code, std::string message) {
        report.warnings.push_back({.code = code, .message = std::move(message)});
    };
    const DiskCache& cache = storage_of(report).disk_cache;
    if (const std::size_t cells = cells_flagged(report, disk_cached); cells > 0) {
        warn(disk_cached,
             fmt::format("There is no figure for {} whose reads came from the disk's own cache.{}",
                         counted(cells, "cell"),
                         cache.state == DiskCache::State::not_outrun
                             ? ""
                             : " Background readers stay in it under fsshare-mpi, and without free space of "
                               "four times its size."));
    }
    if (cache.state == DiskCache::State::unchecked && cache.obstacle)
        warn("disk_cache_unchecked"_code, *cache.obstacle);
    const bool some_got_past = std::ranges::any_of(result.executions, [](const auto& entry) {
        return entry.second.beginning.disk_cache.state == DiskCache::State::outrun;
    });
    if (some_got_past && cache.state == DiskCache::State::unchecked) {
        warn("changed"_code,
             "Only some executions got past the disk's own cache, so the figures mix the cache's times "
             "with the disk's. Start a new result.");
    }
    if (const std::size_t cells = cells_flagged(report, earlier_speed_flag); cells > 0) {
        warn(earlier_speed_flag,
             fmt::format(
                 "The figures of {} are from before the speed changed, as no round came after it. Raise {}.",
                 counted(cells, "cell"), limits_of(report.run.scenario)));
    }
    for (const SpeedChange& doubt : index.doubts()) {
        warn(speed_in_doubt_flag,
             fmt::format(
                 "Near the end, {} fell from {} to {}. The run was over before that proved to last or to "
                 "pass, so those rounds count only in cells that have no others. Raise {} to find out.",
                 doubt.phase == Phase::read ? "reading" : "writing", format_rate(doubt.speed_before),
                 format_rate(doubt.speed_after), limits_of(report.run.scenario)));
    }
}

void add_storage_findings(std::vector<std::string>& findings, const Report& report) {
    auto place = findings.begin() + (findings.empty() ? 0 : 1);
    for (const SpeedChange& change : storage_of(report).speed_changes)
        place = findings.insert(place, finding_about(change)) + 1;
    if (std::optional<std::string> cached = finding_about(storage_of(report).disk_cache))
        findings.insert(findings.begin(), std::move(*cached));
}

}  // namespace fsshare
