#pragma once

#include <string>

#include "fsshare/base/fields.hpp"

namespace fsshare {

/// One time that a trial took, with the raw evidence about it. Judging that is left to the report.
struct Measurement {
    std::string measure;
    Seconds time{};
    Fields readings;
};

/// The names of readings, as result files store them. A trial gives those that apply to it.
namespace reading {

/// What the timed calls moved.
constexpr const char* bytes = "bytes";
/// Whether the device was idle when timing started.
constexpr const char* quiet = "quiet";
/// The process was stopped and continued during the trial.
constexpr const char* paused = "paused";

/// The device's counters over the timing.
constexpr const char* requests = "requests";
constexpr const char* device_read = "device_read";
constexpr const char* device_written = "device_written";

/// How the cache was prepared: `evict`, `drop` or `warm`.
constexpr const char* cache = "cache";
/// In the page cache before the timing.
constexpr const char* resident = "resident_bytes";
/// What the calls cover, without repeats.
constexpr const char* distinct = "distinct_bytes";
/// What storage delivered to this process.
constexpr const char* storage = "storage_bytes";

/// Of an inspection. Without fragments, `unavailable` says why.
constexpr const char* fragments_per_file = "fragments_per_file";
constexpr const char* switches = "switches";
constexpr const char* strip = "strip";
constexpr const char* unavailable = "unavailable";

}  // namespace reading
}  // namespace fsshare
