#pragma once

#include "fsshare/report/report.hpp"

namespace fsshare {

/// The answer of one search for a count.
struct BestCount {
    /// The name of its table, and what sets it apart from the other searches there.
    std::string work;
    Fields parameters;
    /// 0 if not even one keeps up.
    std::int64_t streams = 0;
    /// At that count.
    std::optional<double> bytes_per_second = {};
    std::optional<double> longest_stall = {};
    /// The higher counts that cannot be told from it, and whether it is surely as quick as they are.
    std::vector<std::int64_t> alike = {};
    bool is_sure = true;
    /// With a rate: the lowest count that fell behind, and how far.
    std::optional<std::int64_t> next_streams = {};
    std::optional<double> next_longest_stall = {};
};

/// One interval of sustained work.
struct TimelinePoint {
    /// Its end, since the work began.
    double seconds = 0;
    double read_bytes_per_second = 0;
    double written_bytes_per_second = 0;
};

/// What a run has shown about the storage as a whole.
struct StorageReport {
    /// There were reads from a cold cache, and every one is proven to have been.
    bool reads_were_cold = false;
    bool has_warm_reads = false;
    DiskCache disk_cache = {};
    std::vector<SpeedChange> speed_changes = {};
    std::vector<BestCount> best = {};
    std::vector<TimelinePoint> timeline = {};
};

/// Of a report that was analysed or read by StorageRules.
[[nodiscard]] inline const StorageReport& storage_of(const Report& report) {
    return std::any_cast<const StorageReport&>(report.own);
}

[[nodiscard]] inline StorageReport& storage_of(Report& report) {
    return std::any_cast<StorageReport&>(report.own);
}

}  // namespace fsshare
