#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "fsshare/os/file.hpp"
#include "setbacks.hpp"

namespace fsshare::mend {

/// An extent of a file, and where its new blocks wait.
struct Segment {
    Extent extent;
    bool moves = false;
    /// A file without a name that holds them, at `slot`.
    std::shared_ptr<const File> donor = {};
    Bytes slot = {};
};

[[nodiscard]] inline std::pair<std::int64_t, std::int64_t> change_time_of(const File& file) {
    const timespec time = file.status().st_ctim;
    return {time.tv_sec, time.tv_nsec};
}

/// What one batch does for one file.
struct Part {
    std::uint32_t index = 0;
    std::uint32_t stretch = 0;
    /// Open for reading only, so that the file can still be run as a program.
    File file{-1, {}};
    std::shared_ptr<const File> directory = {};
    std::string name = {};
    Bytes size = {};
    unsigned traits = 0;
    std::pair<std::int64_t, std::int64_t> change_time = {};
    /// Another batch goes on where this part ends, which may make a new fragment.
    bool is_split = false;
    std::vector<Segment> segments = {};
    /// How the segments would lie after the move.
    std::vector<Extent> planned = {};
    /// How many fragments fewer that has.
    std::uint64_t spare_fragments = 0;
    /// It is still to be moved.
    bool is_live = false;
    /// Some of its blocks may have moved.
    bool was_touched = false;
    std::optional<Setback> setback = {};

    void leave(Setback why) {
        is_live = false;
        setback = std::move(why);
    }

    [[nodiscard]] bool has_failed() const { return setback && setback->kind == Setback::Kind::failure; }

    [[nodiscard]] Bytes bytes_to_move() const {
        Bytes sum;
        for (const Segment& segment : segments) sum += segment.moves ? segment.extent.length : Bytes{0};
        return sum;
    }

    /// The extent's bytes before the end of the file.
    [[nodiscard]] Bytes data_in(const Extent& extent) const {
        return std::min(extent.logical_end(), size) - extent.logical;
    }
};

/// In the order of the names.
using Batch = std::vector<Part>;

[[nodiscard]] inline auto live(Batch& batch) {
    return std::views::filter(batch, &Part::is_live);
}

[[nodiscard]] inline bool any_is_live(const Batch& batch) {
    return std::ranges::any_of(batch, &Part::is_live);
}

}  // namespace fsshare::mend
