#pragma once

#include <cstdint>
#include <optional>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// What a jump between two fragments costs a sequential reader. A model of a hard disk, not a measurement.
struct DiskModel {
    Seconds seek{0.008};
    Bytes per_second = 150_MiB;

    [[nodiscard]] Seconds transfer(Bytes size) const { return Seconds(size.real() / per_second.real()); }
};

/// Why a file's fragments cannot be counted.
enum class Unknown : std::uint8_t { no, no_fiemap, unplaced, compressed };

[[nodiscard]] const char* name_of(Unknown unknown);

/// Space that is not plain data.
struct SpecialSpace {
    Bytes unwritten;
    Bytes shared;
    Bytes unplaced;
    Bytes past_end;
};

/// Counts over the extents before the end of the file.
struct FileMeasures {
    Unknown unknown = Unknown::no;
    std::uint64_t count = 0;
    std::uint64_t blocks = 0;
    /// Both by the model: reading it if it were in one piece, and what its jumps add.
    Seconds ideal{};
    Seconds extra{};
    /// The part of `extra` that is due to jumps across holes, which defragmenting leaves as they are.
    Seconds across_holes{};
    SpecialSpace space;

    [[nodiscard]] std::optional<std::uint64_t> fragments() const;
    [[nodiscard]] std::optional<double> layout_score() const;
};

struct SizeHistograms {
    SizeHistogram fragments;
    /// From the end of a fragment to the start of the next, in either direction.
    SizeHistogram gaps;
    std::uint64_t backward_gaps = 0;
};

/// Measures a file from its extents one by one, so that they need not be kept.
class FileMeter {
public:
    /// A file whose fragments are unknown must not be given `histograms`.
    FileMeter(Bytes size, const Volume& volume, const DiskModel& model, SizeHistograms* histograms = nullptr)
        : size_(size), volume_(volume), model_(model), histograms_(histograms) {}

    void add(const Extent& extent);
    [[nodiscard]] FileMeasures finish();

private:
    void end_fragment();
    void jump_to(const Extent& extent);

    Bytes size_;
    const Volume& volume_;
    const DiskModel& model_;
    SizeHistograms* histograms_;
    FileMeasures measures_;
    Extent previous_;
    Bytes fragment_;
};

[[nodiscard]] FileMeasures measure(const Layout& layout, const FileLayout& file, const DiskModel& model,
                                   SizeHistograms* histograms = nullptr);

/// Sums leave out the files whose fragments are unknown.
struct Totals {
    std::uint64_t files = 0;
    std::uint64_t fragmented_files = 0;
    std::uint64_t unknown_files = 0;
    std::uint64_t known_fragments = 0;
    Bytes size;
    Seconds ideal{};
    Seconds extra{};
    SpecialSpace space;
    /// Of the places where a block follows another in a file: all, and those that break.
    std::uint64_t joints = 0;
    std::uint64_t breaks = 0;

    void add(const FileLayout& file, const FileMeasures& measures);

    /// Unknown, not zero, if there are files and none can be counted.
    [[nodiscard]] std::optional<std::uint64_t> fragments() const;
    [[nodiscard]] std::optional<double> layout_score() const;
};

}  // namespace fsshare
