#pragma once

#include "fsshare/experiments/volumes/readings.hpp"
#include "fsshare/result/measurement.hpp"

/// The names of what trials on files read, as result files store them.
namespace fsshare::files::reading {

/// What the timed calls moved.
constexpr const char* bytes = "bytes";
using fsshare::reading::quiet;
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
/// How the cache was prepared: `evict`, `drop` or `warm`.
constexpr const char* cache = "cache";
/// In the page cache before the timing.
constexpr const char* resident = "resident_bytes";
/// What the calls cover, without repeats.
constexpr const char* distinct = "distinct_bytes";
/// What storage delivered to this process.
constexpr const char* storage = "storage_bytes";
/// Of calls with O_DIRECT: what is known to have gone through the page cache all the same.
constexpr const char* buffered = "buffered_bytes";
/// Of a write with O_DIRECT: more may have, as a call that the queue lets fall behind lands in a hole.
constexpr const char* queued_without_extents = "queued_without_extents";
/// With company: what it moved in the trial's time, and what its rate had asked for by then.
constexpr const char* background_bytes = "background_bytes";
constexpr const char* background_due = "background_due";
/// The furthest that one of them was behind its rate, in seconds.
constexpr const char* background_lag = "background_lag";
/// Over the same time as `disk_read`: what storage delivered to it, and how often it waited for stable
/// storage.
constexpr const char* background_read = "background_read";
constexpr const char* background_flushes = "background_flushes";
constexpr const char* background_written = fsshare::reading::unplanned_written;
/// On a new file system, over that time too: what its device asked of the image.
constexpr const char* image_read = "image_read";
constexpr const char* image_written = "image_written";
using volumes::reading::image_flushes;
/// Of an inspection. Without fragments, `unavailable` says why.
constexpr const char* fragments_per_file = "fragments_per_file";
constexpr const char* switches = "switches";
constexpr const char* strip = "strip";
constexpr const char* unavailable = "unavailable";

}  // namespace fsshare::files::reading
