#pragma once

#include "bad_stretches.hpp"
#include "fsshare/layout/fiemap.hpp"
#include "opener.hpp"

namespace fsshare::mend {

/// Cuts the ranges of one volume into batches that the free space and the open files allow, and finds out
/// what in them can move.
class Batches {
public:
    /// `most` is the size of a batch where there is room.
    Batches(const Layout& layout, const Options& options, std::vector<Range> ranges, Bytes most);

    [[nodiscard]] bool are_done() const { return next_ == ranges_.size(); }
    /// With the files as they lie at this moment.
    [[nodiscard]] Batch next();

    // Of the last batch.
    [[nodiscard]] bool needs_copies() const { return needs_copies_.value_or(false); }
    /// The free space has made it smaller.
    [[nodiscard]] bool is_cramped() const { return limit_ < most_; }

    // Of all batches so far, and of all ranges.
    [[nodiscard]] Bytes shared_and_left() const { return shared_; }
    [[nodiscard]] Bytes done() const { return done_; }
    [[nodiscard]] Bytes total() const;
    [[nodiscard]] std::vector<std::uint32_t> files() const;

private:
    /// False if the batch is full.
    bool add(Batch& batch, Part part);
    void add_unmoved(Batch& batch, Part part, Setback why);
    void find_segments(Part& part, Bytes from, Bytes to, bool is_copied);
    void look_at_free_space(const File& file);
    [[nodiscard]] std::span<const Extent> extents_in(const Range& range) const;
    [[nodiscard]] Bytes bytes_in(const Range& range) const;
    /// Where so many bytes of the range end.
    [[nodiscard]] Bytes end_after(const Range& range, Bytes bytes) const;
    void pass_range();

    const Layout& layout_;
    const Options& options_;
    std::vector<Range> ranges_;
    Bytes most_;
    std::size_t most_files_;
    Opener opener_{layout_};
    FiemapReader reader_{true};
    std::size_t next_ = 0;
    Bytes done_;
    Bytes shared_;
    Bytes free_;
    // Of the batch.
    std::optional<bool> needs_copies_;
    Bytes limit_;
    Bytes taken_;
};

}  // namespace fsshare::mend
