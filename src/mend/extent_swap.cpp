#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <cerrno>
#include <deque>

#include "donors.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/layout/mobility.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/signals.hpp"
#include "mover.hpp"
#include "transfer.hpp"

namespace fsshare::mend {
namespace {

/// The argument of EXT4_IOC_MOVE_EXT, which older kernels' headers lack. It counts in blocks.
struct MoveExtent {
    std::uint32_t reserved = 0;
    std::uint32_t donor = 0;
    std::uint64_t start = 0;
    std::uint64_t donor_start = 0;
    std::uint64_t length = 0;
    std::uint64_t moved = 0;
};

/// While this is open, the file cannot be run as a program.
File open_for_swapping(const Part& part) {
    return File::open(part.file.descriptor_path(), O_RDWR | O_NOATIME | O_NONBLOCK);
}

/// The kernel swaps the blocks first, and then writes the file's pages to the new ones. So that a failed
/// write loses nothing, those blocks hold the data already, the pages stay in memory until they are flushed,
/// and the old blocks stay in the donor, from where they can be swapped back.
class ExtentSwap final : public Mover {
public:
    explicit ExtentSwap(Volume& volume) : volume_(volume) {}

    bool reserve(Batch& batch) override {
        for (Part& part : live(batch)) {
            try {
                static_cast<void>(open_for_swapping(part));
            } catch (const SystemError& error) {
                part.leave(setback::after(error.number(), "Opening"));
            }
        }
        if (!any_is_live(batch)) return true;
        const std::shared_ptr<const File> slab = new_donor(home_for_donors(batch));
        share_out_a_slab(batch, slab, volume_.block, std::max(volume_.block, page_size()));
        if (fast_commits_lose_moves()) rule_out_fast_commits(batch, *slab);
        return true;
    }

    void move(Batch& batch, Pace& pace) override {
        std::vector<Chunk> swapped;
        std::deque<Mapping> held;
        for (Part& part : live(batch)) {
            try {
                swap_part(part, pace, swapped, held);
            } catch (const SystemError& error) {
                part.leave(setback::after(error.number(), "Moving"));
            } catch (const Stopped&) {
                break;  // what was swapped must still be seen to the disk
            }
        }
        try {
            flush(batch);
        } catch (const SystemError& error) {
            for (const Chunk& chunk : swapped) swap_back(chunk, error.number());
            throw;
        }
    }

private:
    void rule_out_fast_commits(Batch& batch, const File& slab) {
        slab.sync();
        const std::optional<Device> device = find_device(slab);
        if (device && !makes_fast_commits(*device)) return;
        volume_.hindrance = Hindrance::fast_commit;
        // The next pass knows better.
        for (Part& part : live(batch))
            part.leave({setback::of(volume_.hindrance).reason, Setback::Kind::for_now});
    }

    void swap_part(Part& part, Pace& pace, std::vector<Chunk>& swapped, std::deque<Mapping>& held) const {
        for (const Chunk& chunk : chunks_of(part)) {
            pace.step(chunk.extent.length);
            if (change_time_of(part.file) != part.change_time) refill(chunk);
            part.was_touched = true;
            Chunk& done = swapped.emplace_back(chunk);
            done.extent.length = {};
            swap_chunk(chunk, done.extent.length);
            const Bytes start = chunk.extent.logical - chunk.extent.logical % page_size();
            const std::span<std::byte> pages =
                held.emplace_back(part.file, start, chunk.extent.logical_end() - start).bytes();
            // Past the limit on locked memory, mapped pages still outlast all but a shortage of memory.
            if (::mlock(pages.data(), pages.size()) != 0)
                ::madvise(pages.data(), pages.size(), MADV_POPULATE_READ);
            start_writeback(part.file, chunk.extent.logical, chunk.extent.length);
        }
    }

    /// `done` says how far it has come, also if it throws.
    void swap_chunk(const Chunk& chunk, Bytes& done) const {
        constexpr int most_vain_attempts = 5;
        const File file = open_for_swapping(*chunk.part);
        for (int vain = 0; done < chunk.extent.length;) {
            MoveExtent request{.donor = static_cast<std::uint32_t>(chunk.donor->descriptor()),
                               .start = (chunk.extent.logical + done).count / volume_.block.count,
                               .donor_start = (chunk.slot + done).count / volume_.block.count,
                               .length = (chunk.extent.length - done).count / volume_.block.count};
            const int error =
                ::ioctl(file.descriptor(), _IOWR('f', 15, MoveExtent), &request) == 0 ? 0 : errno;
            done = error == 0 ? chunk.extent.length
                              : std::min(chunk.extent.length, done + volume_.block * request.moved);
            if (error == 0) return;
            // The file has been cut short or punched meanwhile.
            if (error == ENODATA || (error == EINVAL && has_shrunk(*chunk.part)))
                throw SystemError(EBUSY, file.name());
            vain = request.moved > 0 ? 0 : vain + 1;
            if (error != EBUSY || vain == most_vain_attempts) throw SystemError(error, file.name());
            // Dirty pages cannot be moved.
            finish_writeback(file);
        }
    }

    static bool has_shrunk(const Part& part) {
        return std::cmp_less(part.file.status().st_size, part.size.count);
    }

    static void flush(Batch& batch) {
        for (const Part& part : batch) {
            if (part.was_touched) finish_writeback(part.file);
        }
        const auto first = std::ranges::find_if(batch, &Part::was_touched);
        if (first != batch.end()) first->file.sync_file_system();
    }

    void swap_back(const Chunk& chunk, int cause) const {
        try {
            Bytes done;
            swap_chunk(chunk, done);
        } catch (const SystemError&) {
            chunk.part->leave(
                {fmt::format("Writing failed ({}), and some blocks could not be put back. The new ones were "
                             "written once before, but check the contents, and see `dmesg`.",
                             error_text(cause)),
                 Setback::Kind::failure});
        }
    }

    Volume& volume_;
};

}  // namespace

std::unique_ptr<Mover> swapping_extents(Volume& volume) {
    return std::make_unique<ExtentSwap>(volume);
}

}  // namespace fsshare::mend
