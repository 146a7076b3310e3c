#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "fsshare/layout/layout.hpp"

namespace fsshare {

/// What a jump between two fragments costs a sequential reader. A model of a hard disk, not a measurement.
struct DiskModel {
    Seconds seek{0.008};
    Bytes per_second = 150_MiB;

    [[nodiscard]] Seconds transfer(Bytes size) const { return Seconds(size.real() / per_second.real()); }
    /// What it costs to go on at `to` after reading up to `from`: nothing, the time for a short gap to pass,
    /// or a seek.
    [[nodiscard]] Seconds jump(Bytes from, Bytes to, Addresses addresses) const {
        if (to == from) return {};
        return to < from || addresses == Addresses::logical ? seek : std::min(seek, transfer(to - from));
    }

    /// Data is worth moving if the jumps that this removes add a share to its time, and some seeks besides.
    static constexpr double notable_share = 0.1;
    static constexpr double notable_seeks = 4;
    [[nodiscard]] bool is_worth_removing(Seconds jumps, Seconds for_the_data) const {
        return jumps > for_the_data * notable_share + seek * notable_seeks;
    }

    /// The same for the jumps between files, which only a reader of all of them pays.
    static constexpr double notable_scatter = 0.25;
    static constexpr double notable_jumps = 16;
    /// Such a file stays among scattered ones, as the two jumps around it are not worth moving it.
    [[nodiscard]] bool is_too_large_to_gather(Seconds for_the_data) const {
        return for_the_data * notable_scatter > seek * 2;
    }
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
    /// Why some of its extents are in doubt, and the same if all are.
    Unknown doubt = Unknown::no;
    Unknown unknown = Unknown::no;
    std::uint64_t count = 0;
    std::uint64_t blocks = 0;
    /// Both by the model: reading it if it were in one piece, and what its jumps add.
    Seconds ideal{};
    Seconds extra{};
    Seconds transfer{};
    /// The jumps that cost a whole seek.
    std::uint64_t seeks = 0;
    /// The part of `extra` that lies next to extents which cannot be moved.
    Seconds incurable{};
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
    bool has_plain_data_ = false;
};

[[nodiscard]] FileMeasures measure(const Layout& layout, const FileLayout& file, const DiskModel& model,
                                   SizeHistograms* histograms = nullptr);

/// Sparse files can add up to more than 64 bits hold.
__extension__ using ByteSum = unsigned __int128;

/// Sums leave out the files whose fragments are unknown.
struct Totals {
    std::uint64_t files = 0;
    std::uint64_t fragmented_files = 0;
    std::uint64_t unknown_files = 0;
    std::uint64_t known_fragments = 0;
    std::uint64_t seeks = 0;
    std::uint64_t blocks = 0;
    ByteSum size = 0;
    Seconds ideal{};
    Seconds extra{};
    /// The part of `ideal` that is not the seek to each file.
    Seconds transfer{};
    SpecialSpace space;
    /// Of the places where a block follows another in a file: all, and those that break.
    std::uint64_t joints = 0;
    std::uint64_t breaks = 0;

    void add(const FileLayout& file, const FileMeasures& measures);
    Totals& operator+=(const Totals& other);

    /// Reading all of them, if the jumps between them take so long.
    [[nodiscard]] Seconds time_with(Seconds between, const DiskModel& model) const {
        return blocks > 0 ? model.seek + transfer + extra + between : Seconds{};
    }
    /// Unknown, not zero, if there are files and none can be counted.
    [[nodiscard]] std::optional<std::uint64_t> fragments() const;
    [[nodiscard]] std::optional<double> layout_score() const;
};

}  // namespace fsshare
