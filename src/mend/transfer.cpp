#include "transfer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::mend {
namespace {

/// The kernel cuts a larger request to the device's readahead.
constexpr Bytes largest_fetch = 128_KiB;
/// So much is asked to stay in the page cache at a time.
constexpr Bytes most_fetched = 64_MiB;
constexpr Bytes largest_read = 1_MiB;

/// Cuts the segments that move at multiples of `most` from their start.
template <typename Take>
void for_each_piece(Part& part, Bytes most, const Take& take) {
    for (const Segment& segment : part.segments) {
        const Extent& whole = segment.extent;
        for (Bytes done; segment.moves && done < whole.length; done += most) {
            take(Chunk{.part = &part,
                       .extent = {whole.logical + done, whole.physical + done,
                                  std::min(most, whole.length - done), whole.flags},
                       .donor = segment.donor.get(),
                       .slot = segment.slot + done});
        }
    }
}

void fetch_in_disk_order(std::vector<Chunk> pieces, const std::function<void(Bytes)>& on_fetch) {
    std::ranges::sort(pieces, {}, [](const Chunk& piece) { return piece.extent.physical; });
    for (const Chunk& piece : pieces) {
        on_fetch(piece.extent.length);
        if (piece.part->is_live) fetch(piece.part->file, piece.extent.logical, piece.extent.length);
    }
}

void sync_range(const File& file, Bytes offset, Bytes size, unsigned flags) {
    if (::sync_file_range(file.descriptor(), static_cast<off_t>(offset.count), static_cast<off_t>(size.count),
                          flags) != 0)
        throw SystemError(errno, "cannot write " + file.name());
}

}  // namespace

std::vector<Chunk> chunks_of(Part& part) {
    std::vector<Chunk> chunks;
    for_each_piece(part, largest_chunk, [&chunks](const Chunk& next) {
        Chunk* const last = chunks.empty() ? nullptr : &chunks.back();
        if (last != nullptr && last->donor == next.donor &&
            last->extent.logical_end() == next.extent.logical &&
            last->slot + last->extent.length == next.slot &&

            last->extent.length + next.extent.length <= largest_chunk) {
            last->extent.length += next.extent.length;
        } else {
            chunks.push_back(next);
        }
    });
    return chunks;
}

void fetch(const File& file, Bytes offset, Bytes size) {
    for (Bytes done; done < size; done += largest_fetch)
        file.advise(POSIX_FADV_WILLNEED, offset + done, std::min(largest_fetch, size - done));
}

void read_batch(std::span<Part> parts, const std::function<void(Bytes)>& on_fetch,
                const std::function<void(const Chunk&, std::span<const std::byte>)>& take) {
    const Mapping buffer(largest_read, Mapping::Pages::untouched);
    std::vector<Chunk> pieces;
    Bytes waiting;
    const auto hand_over = [&] {
        fetch_in_disk_order(pieces, on_fetch);
        for (const Chunk& piece : std::exchange(pieces, {})) {
            if (!piece.part->is_live) continue;
            const std::span<std::byte> data = buffer.bytes().first(piece.data().count);
            try {
                if (piece.part->file.read_at(piece.extent.logical, data) != data.size())
                    piece.part->leave(setback::changing());
            } catch (const SystemError& error) {
                piece.part->leave(setback::after(error.number(), "Reading"));
            }
            if (piece.part->is_live) take(piece, data);
        }
        waiting = {};
    };
    for (Part& part : parts) {
        if (!part.is_live) continue;
        // Readahead would go through the file in its own order.
        part.file.advise(POSIX_FADV_RANDOM);
        for_each_piece(part, largest_read, [&](const Chunk& piece) {
            if (piece.extent.has(Extent::unwritten)) return;
            pieces.push_back(piece);
            waiting += piece.extent.length;
            if (waiting >= most_fetched) hand_over();
        });
    }
    hand_over();
}

void write_at(const File& file, Bytes offset, std::span<const std::byte> data) {
    while (!data.empty()) {
        const ssize_t count =
            ::pwrite(file.descriptor(), data.data(), data.size(), static_cast<off_t>(offset.count));
        if (count < 0) throw SystemError(errno, "cannot write " + file.name());
        data = data.subspan(static_cast<std::size_t>(count));
        offset += Bytes{static_cast<std::uint64_t>(count)};
    }
}

void start_writeback(const File& file, Bytes offset, Bytes size) {
    sync_range(file, offset, size, SYNC_FILE_RANGE_WRITE);
}

void finish_writeback(const File& file) {
    sync_range(file, {}, {},
               SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
}

void refill(const Chunk& chunk) {
    std::vector<std::byte> data(chunk.data().count);
    if (chunk.part->file.read_at(chunk.extent.logical, data) != data.size())
        throw SystemError(EBUSY, chunk.part->file.name());
    write_at(*chunk.donor, chunk.slot, data);
    chunk.donor->sync_data();
}

void fill_donors(Batch& batch, Pace& pace) {
    // Left to itself, the kernel would write them in an order of its own, and all at once.
    constexpr Bytes most_unwritten = 16_MiB;
    std::vector<const File*> donors;
    std::size_t started = 0;
    Bytes unwritten;
    const auto write_back = [&] {
        for (const File* donor : std::span(donors).subspan(started)) start_writeback(*donor);
        started = std::max<std::size_t>(donors.size(), 1) - 1;
        unwritten = {};
    };
    read_batch(
        batch, [&pace](Bytes size) { pace.step(size); },
        [&](const Chunk& piece, std::span<const std::byte> data) {
            pace.step(piece.extent.length);
            if (donors.empty() || donors.back() != piece.donor) donors.push_back(piece.donor);
            write_at(*piece.donor, piece.slot, data);
            unwritten += piece.extent.length;
            if (unwritten >= std::min(most_unwritten, pace.burst())) write_back();
        });
    write_back();
    for (const File* donor : donors) finish_writeback(*donor);
    if (!donors.empty()) donors.front()->sync_file_system();
    for (const File* donor : donors) donor->advise(POSIX_FADV_DONTNEED);
}

}  // namespace fsshare::mend
