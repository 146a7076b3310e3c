#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fsshare/base/quantity.hpp"

namespace fsshare {

/// What is known about a cache below the kernel: a drive's, a RAID controller's, a host's or a server's.
struct DiskCache {
    /// From the most trusted to the least.
    enum class State : std::uint8_t { none_found, outrun, unchecked, not_outrun };

    State state = State::unchecked;
    /// It holds at most so much.
    std::optional<Bytes> bytes = {};
    /// How far the probe looked.
    std::optional<Bytes> searched = {};
    /// Even a read of what was just read cost a seek, so the probe looked no further.
    bool reads_seek = false;
    /// A sentence on what it would take to get past it, or on why nobody could look.
    std::optional<std::string> obstacle = {};
};

[[nodiscard]] std::string_view name_of(DiskCache::State state);

/// For an answer's first lines: `past a 288 MiB cache in the disk`. Empty if nobody looked.
[[nodiscard]] std::string few_words_on(const DiskCache& cache);

/// The finding that must come first, if the cache could not be outrun.
[[nodiscard]] std::optional<std::string> finding_about(const DiskCache& cache);

}  // namespace fsshare
