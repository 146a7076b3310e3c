#pragma once

#include "batch.hpp"

namespace fsshare::mend {

/// Judges by the model whether the parts of a batch gain from being moved.
class GainJudge {
public:
    GainJudge(const Volume& volume, const DiskModel& model) : volume_(volume), model_(model) {}

    /// Ends the parts that could not gain even in the best place. Returns the time that the others could
    /// save.
    Seconds drop_what_cannot_gain(Batch& batch) const;
    /// Looks where the donors' blocks lie, and leaves the parts for which those are no better.
    void leave_what_does_not_gain(Batch& batch) const;

private:
    struct Jumps {
        std::uint64_t fragments = 0;
        Seconds time{};
        /// The part of that time between segments that both move.
        Seconds curable{};
    };
    enum class Lying : bool { now, as_planned };

    [[nodiscard]] Jumps jumps_of(std::span<const Part> parts, Lying lying) const;
    [[nodiscard]] Seconds jump_between(const std::optional<Extent>& last, const Extent& next) const;
    [[nodiscard]] bool gains(std::span<const Part> parts) const;

    const Volume& volume_;
    const DiskModel& model_;
};

/// How much of what the part was to move lies as planned, by the file's extents of `now`.
[[nodiscard]] Bytes bytes_moved(const Part& part, std::span<const Extent> now);

}  // namespace fsshare::mend
