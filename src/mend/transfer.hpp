#pragma once

#include <functional>
#include <span>

#include "batch.hpp"
#include "pace.hpp"

namespace fsshare::mend {

/// Adjacent segments of a part, as much as one call handles.
struct Chunk {
    Part* part = nullptr;
    /// It ends with the block in which the file ends.
    Extent extent;
    const File* donor = nullptr;
    Bytes slot;

    [[nodiscard]] Bytes data() const { return part->data_in(extent); }
};

/// The kernel holds a file's writers back while it moves so much.
constexpr Bytes largest_chunk = 4_MiB;

/// Those of the segments that move.
[[nodiscard]] std::vector<Chunk> chunks_of(Part& part);

/// Has the kernel fetch that part of a file into the page cache.
void fetch(const File& file, Bytes offset, Bytes size);

/// Hands over the written data of the live parts in the order of their names, after fetching it in the order
/// of the disk, some at a time. A part whose data cannot be read is left.
void read_batch(std::span<Part> parts, const std::function<void(Bytes fetched)>& on_fetch,
                const std::function<void(const Chunk&, std::span<const std::byte>)>& take);

void write_at(const File& file, Bytes offset, std::span<const std::byte> data);
void start_writeback(const File& file, Bytes offset = {}, Bytes size = {});
/// Throws if any write to the file has failed since it was opened.
void finish_writeback(const File& file);

/// Copies a chunk into its donor once more, and flushes that.
void refill(const Chunk& chunk);

/// Copies the data into the donors, and returns once it is on stable storage and out of the page cache.
void fill_donors(Batch& batch, Pace& pace);

}  // namespace fsshare::mend
