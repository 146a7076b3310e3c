#pragma once

/// The state that a new file system was in before the work began, as result files store it.
namespace fsshare::volumes::reading {

constexpr const char* volume_type = "volume_type";
constexpr const char* volume_size = "volume_size";
constexpr const char* volume_used = "volume_used";
constexpr const char* volume_readahead = "volume_readahead";
constexpr const char* asked_fill = "asked_fill";
constexpr const char* free_bytes = "free_bytes";
constexpr const char* free_runs = "free_runs";
constexpr const char* largest_free_run = "largest_free_run";
constexpr const char* image_fragments = "image_fragments";
constexpr const char* image_compressed = "image_compressed";
constexpr const char* image_copy_on_write = "image_copy_on_write";
/// How often it flushed its image during the timing, and the most that this added to the trial's time, as a
/// share.
constexpr const char* image_flushes = "image_flushes";
constexpr const char* flush_excess = "flush_excess";

}  // namespace fsshare::volumes::reading
