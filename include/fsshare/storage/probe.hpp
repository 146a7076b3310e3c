#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/storage/cold_start.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare {

/// What a run allows the probe of its place.
struct ProbeTerms {
    /// The size of the disk's cache, if the user has told it.
    std::optional<Bytes> cache = {};
    /// Of the whole run.
    std::optional<Seconds> time_limit = {};
    std::optional<Bytes> write_limit = {};
    /// What the trials need of the free space.
    Bytes space_needed = {};
    /// How often they must read all ballast for the fewest rounds that give an interval.
    double pushes = 0;
    /// The directory is one that the user's commands read, so they must not find a scratch file in it.
    bool among_users_files = false;
};

/// The most that the search for a cache takes, unless it finds one.
struct ProbeCost {
    Seconds time{};
    Bytes written = {};
};

[[nodiscard]] ProbeCost cost_of_probe(const Place& place, const ProbeTerms& terms);

/// One of the probe's writes. Those of `gauge_size` are alike, so they show whether the speed holds.
struct ProbeWrite {
    Seconds after{};
    Seconds time{};
    Bytes bytes = {};
};

constexpr Bytes gauge_size = 32_MiB;

/// Makes such a write once more, and returns its time. Nothing if there is no room for it.
[[nodiscard]] std::optional<Seconds> write_gauge(const File& directory);

/// What a place's storage is like.
struct Probe {
    std::shared_ptr<ColdStart> cold_start = std::make_shared<ColdStart>();
    /// Past the cache: of reading in order, in bytes a second, and of one read elsewhere. 0 if not measured.
    double read_speed = 0;
    Seconds seek{};
    std::vector<ProbeWrite> writes = {};
    Bytes read = {};
};

/// Finds the cache below the kernel, and readies the ballast that gets past it. With a `cache` of 0 it only
/// takes the speeds. `on_step` is told what it is busy with. Throws SystemError if the storage fails.
[[nodiscard]] Probe probe(const Place& place, const ProbeTerms& terms,
                          const std::function<void(const std::string&)>& on_step);

}  // namespace fsshare
