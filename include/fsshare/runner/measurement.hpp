#pragma once

#include <string>
#include <vector>

#include <array>
#include "fsshare/base/fields.hpp"
#include "fsshare/stats/latency.hpp"

namespace fsshare {

/// One time that a trial took, with the raw evidence about it. Judging that is left to the report.
struct Measurement {
    std::string measure;
    Seconds time{};
    Fields readings;
    StoredLatencies latencies = {};
    /// The seconds of each thread, if there were several.
    std::vector<double> streams = {};
};

/// The names of readings, as result files store them. A trial gives those that apply to it.
namespace reading {

/// The Unix time at which the timing began, to match it with other logs.
constexpr const char* began = "began";
/// What the timed calls moved.
constexpr const char* bytes = "bytes";
/// Whether the device was idle when timing started.
constexpr const char* quiet = "quiet";
/// The process was stopped and continued during the trial.
constexpr const char* paused = "paused";

/// The mean number of calls in flight in a thread, and the most that was allowed.
constexpr const char* depth = "depth";
constexpr const char* asked_depth = "asked_depth";
/// How often a call was for another file than the one before, in the order of submission and of completion.
constexpr const char* submitted_switches = "submitted_switches";
constexpr const char* completed_switches = "completed_switches";
/// The time includes checking every byte.
constexpr const char* verified = "verified";

/// The device's counters over the timing.
constexpr const char* requests = "requests";
constexpr const char* device_read = "device_read";
constexpr const char* device_written = "device_written";

/// The same for the whole disk, and for a write up to the end of its flush.
constexpr const char* disk_read = "disk_read";
constexpr const char* disk_written = "disk_written";
/// Of a write: how often it waited for stable storage, which costs a journal entry or the like.
constexpr const char* flushes = "flushes";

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

/// How the cache was prepared: `evict`, `drop` or `warm`.
constexpr const char* cache = "cache";
/// In the page cache before the timing.
constexpr const char* resident = "resident_bytes";
/// What the calls cover, without repeats.
constexpr const char* distinct = "distinct_bytes";
/// What storage delivered to this process.
constexpr const char* storage = "storage_bytes";

/// Below this many seconds, the trial's time cannot be trusted, if it knows better than the report.
constexpr const char* shortest = "shortest_seconds";
/// Whether memory lay where it was asked to.
constexpr const char* placed = "placed";
/// Starting the counters takes longer than the work that they count.
constexpr const char* rough_counters = "rough_counters";
/// Before the name of a performance counter.
constexpr const char* counter_prefix = "counter:";

/// Of an inspection. Without fragments, `unavailable` says why.
constexpr const char* fragments_per_file = "fragments_per_file";
constexpr const char* switches = "switches";
constexpr const char* strip = "strip";
constexpr const char* unavailable = "unavailable";

}  // namespace reading
}  // namespace fsshare
