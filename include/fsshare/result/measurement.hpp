#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/base/compared.hpp"
#include "fsshare/base/fields.hpp"
#include "fsshare/host/speed_change.hpp"
#include "fsshare/stats/latency.hpp"

namespace fsshare {

/// What a trial asked of the storage. One of its measurements tells the scheduler; it is not stored as such.
struct Traffic {
    /// Set if the time and `bytes` show the storage's speed.
    std::optional<Phase> phase = {};
    Bytes bytes = {};
    /// What the file system wrote besides, for its records.
    Bytes also_written = {};
    /// What was written before the timing, whatever the size of the work: a new file system, or company's
    /// files.
    Bytes written_to_prepare = {};
};

/// A trial stores only what it measured. Warnings are derived later, when the report is made.
struct Measurement {
    std::string measure;
    Seconds time{};
    Fields readings;
    StoredLatencies latencies = {};
    /// The seconds of each thread, if there were several.
    std::vector<double> streams = {};
    /// The seconds of each client, by rank, if there were clients.
    std::vector<double> clients = {};
    Traffic traffic = {};

    /// 0 if it lacks that figure.
    [[nodiscard]] double value_of(const Compared& compared) const {
        return compared.is_time() ? time.count() : readings.number(compared.reading).value_or(0);
    }
};

/// The names of the readings that every kind of experiment has, as result files store them.
namespace reading {

/// The Unix time at which the timing began, to match it with other logs.
constexpr const char* began = "began";
/// The process was stopped and continued during the trial.
constexpr const char* paused = "paused";

/// Whether the device was idle when timing started.
constexpr const char* quiet = "quiet";
/// Of a cold read: the state of the disk's own cache, unless that is `unchecked`.
constexpr const char* disk_cache = "disk_cache";

/// What the process used during the timing.
constexpr const char* user_seconds = "user_seconds";
constexpr const char* system_seconds = "system_seconds";
constexpr const char* voluntary_switches = "voluntary_context_switches";
constexpr const char* involuntary_switches = "involuntary_context_switches";
constexpr const char* migrations = "migrations";
constexpr const char* minor_faults = "minor_faults";
constexpr const char* major_faults = "major_faults";
inline constexpr std::array usage{user_seconds, system_seconds, voluntary_switches, involuntary_switches,
                                  migrations,   minor_faults,   major_faults};

/// What a trial wrote that no plan could foresee. It counts against the limit on writing.
constexpr const char* unplanned_written = "unplanned_written";

/// What a trial's streams moved in its time.
constexpr const char* bytes = "bytes";
/// Of streams with a rate: the furthest that one was behind. Else the longest call.
constexpr const char* longest_stall = "longest_stall";
/// For how long those were watched.
constexpr const char* watched = "watched_seconds";
/// Of streams with a rate: the longest from when a block was due until it was done. Unlike a stall, it is
/// never 0.
constexpr const char* longest_wait = "longest_wait";
/// Of an interval of a timeline.
constexpr const char* read_rate = "read_bytes_per_second";
constexpr const char* write_rate = "written_bytes_per_second";
/// The work has not settled into its pattern yet.
constexpr const char* is_early = "is_early";
/// Its fixture has no data or space left for another trial.
constexpr const char* is_last = "is_last";

/// Before the name of a performance counter.
constexpr const char* counter_prefix = "counter:";

}  // namespace reading

/// 0 if it lacks that reading.
[[nodiscard]] inline double reading_of(const Measurement& trial, const char* name) {
    return trial.readings.number(name).value_or(0);
}

void mark_as_from_disk_cache(Fields& readings);
[[nodiscard]] bool came_from_disk_cache(const Measurement& measurement);
[[nodiscard]] bool is_past_disk_cache(const Measurement& measurement);
/// Of one trial.
[[nodiscard]] Bytes unplanned_writing_of(const std::vector<Measurement>& measurements);

}  // namespace fsshare
