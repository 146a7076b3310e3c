#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include <cerrno>

#include "dedupe.hpp"
#include "donors.hpp"
#include "fsshare/base/error.hpp"

namespace fsshare::mend {
namespace {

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
        // Hints from its directory would leave gaps, and one would pass on to the user's file.
        fsxattr inherited{};
        if (::ioctl(donor->descriptor(), FS_IOC_FSGETXATTR, &inherited) != 0)
            throw SystemError(errno, donor->name());
        fsxattr plain{};
        plain.fsx_projid = inherited.fsx_projid;
        if (inherited.fsx_xflags != 0 && ::ioctl(donor->descriptor(), FS_IOC_FSSETXATTR, &plain) != 0)
            throw SystemError(errno, donor->name());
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
        for (int attempt = 0; attempt < attempts; ++attempt) {
            refill(chunk);
            if (take_over_if_equal(chunk)) return true;
        }
        return false;
    }

    File home_{-1, {}};
};

}  // namespace

std::unique_ptr<Mover> deduplicating_on_xfs(const Volume& volume) {
    return std::make_unique<XfsDedupe>(volume);
}

}  // namespace fsshare::mend
