#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include <array>
#include <cerrno>

#include "donors.hpp"
#include "fsshare/base/error.hpp"
#include "mover.hpp"
#include "transfer.hpp"

namespace fsshare::mend {
namespace {

/// The kernel compares both under lock, and gives the file the donor's blocks only if they are equal.
bool take_over_if_equal(const Chunk& chunk) {
    std::array<std::uint64_t,
               (sizeof(file_dedupe_range) + sizeof(file_dedupe_range_info)) / sizeof(std::uint64_t)>
        memory{};
    auto* const request = reinterpret_cast<file_dedupe_range*>(memory.data());
    request->src_offset = chunk.slot.count;
    request->src_length = chunk.data().count;
    request->dest_count = 1;
    file_dedupe_range_info& target = request->info[0];
    target.dest_fd = chunk.part->file.descriptor();
    target.dest_offset = chunk.extent.logical.count;
    int error =
        ::ioctl(chunk.donor->descriptor(), FIDEDUPERANGE, request) == 0 ? -std::min(0, target.status) : errno;
    if (error == EINVAL && std::cmp_less(chunk.part->file.status().st_size, chunk.part->size.count))
        error = EBUSY;
    if (error != 0) throw SystemError(error, chunk.part->file.name());
    return target.status == FILE_DEDUPE_RANGE_SAME;
}

/// A donor is made to hold the file's data, and the two are then deduplicated. No step can lose a write.
class Dedupe : public Mover {
public:
    explicit Dedupe(const Volume& volume) : block_(volume.block) {}

    void move(Batch& batch, Pace& pace) override {
        read_donors_back(batch);
        for (Part& part : live(batch)) {
            try {
                skipped_ = 0;
                for (const Chunk& chunk : chunks_of(part)) {
                    pace.step(chunk.extent.length);
                    part.was_touched = true;
                    take_over(chunk);
                }
            } catch (const SystemError& error) {
                part.leave(setback::after(error.number(), "Moving"));
            }
        }
    }

protected:
    [[nodiscard]] Bytes block() const { return block_; }

    /// What is compared must come from the disk, and the kernel would fetch it page by page.
    virtual void read_donors_back(Batch& batch) {
        for (Part& part : live(batch)) {
            for (const Chunk& chunk : chunks_of(part)) fetch(*chunk.donor, chunk.slot, chunk.extent.length);
        }
    }

    /// A chunk that a writer has changed is halved down to this size.
    [[nodiscard]] virtual Bytes smallest_chunk() const = 0;
    /// For such a chunk. False if it stays, at the price of two more fragments.
    [[nodiscard]] virtual bool catch_up(const Chunk& chunk) = 0;

private:
    void take_over(const Chunk& whole) {
        constexpr std::uint64_t most_skipped = 16;
        for (std::vector<Chunk> waiting{whole}; !waiting.empty();) {
            Chunk chunk = waiting.back();
            waiting.pop_back();
            if (take_over_if_equal(chunk)) continue;
            if (chunk.extent.length > smallest_chunk()) {
                const Bytes half = round_up(chunk.extent.length / 2, block_);
                Chunk& later = waiting.emplace_back(chunk);
                later.extent.logical += half;
                later.extent.length = chunk.extent.length - half;
                later.slot += half;
                chunk.extent.length = half;
                waiting.push_back(chunk);
            } else if (!catch_up(chunk)) {
                chunk.part->setback = setback::changing();
                if (++skipped_ > std::min(most_skipped, chunk.part->spare_fragments / 2))
                    throw SystemError(EBUSY, chunk.part->file.name());
            }
        }
    }

    Bytes block_;
    std::uint64_t skipped_ = 0;
};

/// Donors of their own would fall into the gaps that earlier batches have left, so all share one.
class XfsDedupe final : public Dedupe {
public:
    using Dedupe::Dedupe;

    bool reserve(Batch& batch) override {
        home_ = home_for_donors(batch);
        share_out_a_slab(batch, plain_donor(), block(), block());
        return true;
    }

private:
    [[nodiscard]] std::shared_ptr<const File> plain_donor() const {
        std::shared_ptr<const File> donor = new_donor(home_);
        if (donor->extent_hint()) donor->set_extent_hint(Bytes{0});
        return donor;
    }

    /// A last block that is partly used moves only if it ends its donor too. So it passes to a donor of its
    /// own, which is then cut to its length.
    void read_donors_back(Batch& batch) override {
        std::vector<const Part*> with_tails;
        for (Part& part : live(batch)) {
            if (!part.segments.back().moves || part.segments.back().extent.logical_end() <= part.size)
                continue;
            split_off_tail(part);
            with_tails.push_back(&part);
        }
        Dedupe::read_donors_back(batch);
        for (const Part* part : with_tails) part->segments.back().donor->resize(part->size % block());
        // Cutting writes the block once more.
        if (!with_tails.empty()) with_tails.front()->segments.back().donor->sync_file_system();
    }

    void split_off_tail(Part& part) const {
        Segment& last = part.segments.back();
        const Bytes before = last.extent.length - block();
        Segment tail{.extent = {last.extent.logical + before, last.extent.physical + before, block(),
                                last.extent.flags},
                     .moves = true,
                     .donor = plain_donor()};
        file_clone_range range{.src_fd = last.donor->descriptor(),
                               .src_offset = (last.slot + before).count,
                               .src_length = block().count,
                               .dest_offset = 0};
        // A block that is still shared would be written elsewhere.
        if (::ioctl(tail.donor->descriptor(), FICLONERANGE, &range) != 0 ||
            ::fallocate(last.donor->descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                        static_cast<off_t>(range.src_offset), static_cast<off_t>(range.src_length)) != 0)
            throw SystemError(errno, "cannot reserve the last block of " + part.file.name());
        last.extent.length = before;
        part.segments.push_back(std::move(tail));
    }

    [[nodiscard]] Bytes smallest_chunk() const override { return std::max(256_KiB, block()); }

    bool catch_up(const Chunk& chunk) override {
        constexpr int attempts = 4;
        std::vector<std::byte> data(chunk.data().count);
        for (int attempt = 0; attempt < attempts; ++attempt) {
            if (chunk.part->file.read_at(chunk.extent.logical, data) != data.size()) break;
            write_at(*chunk.donor, chunk.slot, data);
            chunk.donor->sync_data();
            if (take_over_if_equal(chunk)) return true;
        }
        return false;
    }

    File home_{-1, {}};
};

/// Each file gets a donor of its own, as btrfs frees an extent only when no file has any part of it.
class BtrfsDedupe final : public Dedupe {
public:
    using Dedupe::Dedupe;

    bool reserve(Batch& batch) override {
        // btrfs keeps extents of up to this size apart from larger ones, which would part the files too.
        constexpr Bytes small_extent = 128_KiB;
        const auto is_small = [small_extent](const Part& part) {
            return part.bytes_to_move() <= small_extent;
        };
        const bool has_small = std::ranges::any_of(live(batch), is_small);
        const File home = home_for_donors(batch);
        for (Part& part : live(batch)) {
            const std::shared_ptr<const File> donor = new_donor(home);
            match_checksums(*donor, (part.traits & FileLayout::no_cow) != 0);
            Bytes size;
            for (Segment& segment : part.segments) {
                if (!segment.moves) continue;
                segment.donor = donor;
                segment.slot = size;
                size += part.data_in(segment.extent);
            }
            const Bytes step = has_small && size <= 16_MiB ? small_extent : size;
            for (Bytes done; done < size; done += step) donor->allocate(done, std::min(step, size - done));
        }
        return true;
    }

private:
    static void match_checksums(const File& donor, bool no_cow) {
        unsigned flags = 0;
        if (::ioctl(donor.descriptor(), FS_IOC_GETFLAGS, &flags) != 0) throw SystemError(errno, donor.name());
        if (((flags & FS_NOCOW_FL) != 0) == no_cow) return;
        flags = no_cow ? FS_NOCOW_FL : 0;
        if (::ioctl(donor.descriptor(), FS_IOC_SETFLAGS, &flags) != 0) throw SystemError(errno, donor.name());
    }

    [[nodiscard]] Bytes smallest_chunk() const override { return block(); }

    /// The writer has put that block elsewhere anyway, unless the file is overwritten in place.
    bool catch_up(const Chunk& chunk) override {
        chunk.part->setback = setback::changing();
        return (chunk.part->traits & FileLayout::no_cow) == 0;
    }
};

}  // namespace

std::unique_ptr<Mover> deduplicating(const Volume& volume) {
    if (volume.type == "xfs") return std::make_unique<XfsDedupe>(volume);
    return std::make_unique<BtrfsDedupe>(volume);
}

}  // namespace fsshare::mend
