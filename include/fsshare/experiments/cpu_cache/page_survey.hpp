#pragma once

#include "fsshare/base/note.hpp"
#include "fsshare/experiments/cpu_cache/caches.hpp"
#include "fsshare/experiments/cpu_cache/memory.hpp"
#include "fsshare/stats/summary.hpp"

namespace fsshare::cpu_cache {

/// What a miss costs: the slope of the time of an access over the conflicts of its placement.
struct MissPenalty {
    struct Sample {
        std::uint64_t conflicts;
        Seconds access;
    };

    std::vector<Sample> samples;
    /// For one access that misses, with its 95% interval. Nothing if all placements had equal conflicts.
    std::optional<Seconds> per_miss = {};
    Interval interval = {};
};

/// What `fsshare pages` shows: one buffer against one cache.
struct PageSurvey {
    Cache cache;
    Bytes page;
    Placement placement = Placement::usual;
    /// Of each page, in the buffer's order.
    std::vector<std::uint64_t> page_colours = {};
    std::vector<std::uint64_t> pages_by_colour = {};
    double contiguity = 0;
    std::uint64_t conflicts = 0;
    std::uint64_t fewest_conflicts = 0;
    double expected_conflicts = 0;
    double miss_rate = 0;
    /// Of one random trace.
    std::vector<double> virtual_distances = {};
    std::vector<double> physical_distances = {};
    std::optional<MissPenalty> penalty = {};
    std::vector<Note> warnings = {};
};

/// Throws InputError where the cache, the frames or the placement cannot be had.
[[nodiscard]] PageSurvey survey_pages(Bytes size, unsigned level, Placement placement, bool with_penalty);

}  // namespace fsshare::cpu_cache
