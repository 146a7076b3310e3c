#include <linux/fs.h>
#include <sys/ioctl.h>

#include <array>
#include <cerrno>

#include "dedupe.hpp"
#include "donors.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/layout/fiemap.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::mend {
namespace {

/// Each file gets a donor of its own, as btrfs frees an extent only when no file has any part of it.
class BtrfsDedupe final : public Dedupe {
public:
    using Dedupe::Dedupe;

    bool reserve(Batch& batch) override {
        constexpr int most_attempts = 32;
        const File home = home_for_donors(batch);
        std::vector<Donor> donors;
        for (Part& part : live(batch)) {
            const bool no_cow = (part.traits & FileLayout::no_cow) != 0;
            Donor& donor = donors.emplace_back(Donor{.file = new_donor(home), .size = {}, .no_cow = no_cow});
            match_checksums(*donor.file, no_cow);
            for (Segment& segment : part.segments) {
                if (!segment.moves) continue;
                segment.donor = donor.file;
                segment.slot = donor.size;
                donor.size += part.data_in(segment.extent);
            }
        }
        for (int attempt = 1;
             !allocate_in_a_row(donors) && attempt < most_attempts && plug_gaps(donors, home); ++attempt)
            stop_if_asked();
        return true;
    }

private:
    struct Donor {
        std::shared_ptr<const File> file;
        Bytes size;
        bool no_cow = false;
    };

    struct Plug {
        std::shared_ptr<const File> file;
        Bytes size;
    };

    /// False if they have not come to lie next to each other.
    static bool allocate_in_a_row(std::span<const Donor> donors) {
        // btrfs keeps extents of up to this size apart from larger ones, which would part the files too.
        constexpr Bytes small_extent = 128_KiB;
        const bool has_small = std::ranges::min(donors, {}, &Donor::size).size <= small_extent;
        FiemapReader reader(false);
        std::uint64_t breaks = 0;
        Bytes all;
        Bytes end;
        for (const Donor& donor : donors) {
            const Bytes step = has_small && donor.size <= 16_MiB ? small_extent : donor.size;
            for (Bytes done; done < donor.size; done += step)
                donor.file->allocate(done, std::min(step, donor.size - done));
            for (const Extent& extent : reader.extents_of(*donor.file))
                breaks += std::exchange(end, extent.physical_end()) != extent.physical ? 1U : 0U;
            all += donor.size;
        }
        return breaks <= 2 + units_covering(all, 4_MiB) + donors.size() / 32;
    }

    /// btrfs fills the first gaps that fit, such as those that earlier batches have left. So what the donors
    /// got is held back for now, and they try again. False if that would take more than half of the free
    /// space.
    bool plug_gaps(std::span<const Donor> donors, const File& home) {
        Bytes more;
        for (const Donor& donor : donors) more += donor.size;
        if (is_out_of_room_ ||
            plugs_[0].size + plugs_[1].size + more * 2 > room_in(home).bytes.value_or(Bytes{0})) {
            is_out_of_room_ = true;
            plugs_ = {};
            return false;
        }
        for (const Donor& donor : donors) {
            Plug& plug = plugs_.at(donor.no_cow ? 1 : 0);
            if (!plug.file) {
                plug.file = new_donor(home);
                match_checksums(*plug.file, donor.no_cow);
            }
            file_clone_range range{.src_fd = donor.file->descriptor(),
                                   .src_offset = 0,
                                   .src_length = 0,
                                   .dest_offset = plug.size.count};
            if (::ioctl(plug.file->descriptor(), FICLONERANGE, &range) != 0)
                throw SystemError(errno, plug.file->name());
            plug.size += round_up(donor.size, block());
            donor.file->resize(Bytes{0});
        }
        return true;
    }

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

    /// Files with and without checksums cannot share extents.
    std::array<Plug, 2> plugs_;
    bool is_out_of_room_ = false;
};

}  // namespace

std::unique_ptr<Mover> deduplicating_on_btrfs(const Volume& volume) {
    return std::make_unique<BtrfsDedupe>(volume);
}

}  // namespace fsshare::mend
