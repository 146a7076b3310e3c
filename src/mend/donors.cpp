#include "donors.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/layout/fiemap.hpp"

namespace fsshare::mend {
namespace {

std::uint64_t mount_of(const File& file) {
    struct statx status{};
    if (::statx(file.descriptor(), "", AT_EMPTY_PATH, STATX_MNT_ID, &status) != 0)
        throw SystemError(errno, "cannot inspect " + file.name());
    return status.stx_mnt_id;
}

bool takes_new_files(const File& directory) {
    return ::faccessat(directory.descriptor(), ".", W_OK | X_OK, AT_EACCESS) == 0;
}

std::optional<File> writable_at_or_above(const File& start, std::uint64_t mount) {
    File directory = start.open_entry(".", O_PATH | O_DIRECTORY);
    while (mount_of(directory) == mount) {
        if (takes_new_files(directory)) return directory;
        File above(::openat(directory.descriptor(), "..", O_PATH | O_DIRECTORY | O_CLOEXEC), start.name());
        if (above.descriptor() < 0) break;
        const struct stat own = directory.status();
        if (above.status().st_ino == own.st_ino && above.status().st_dev == own.st_dev) break;
        directory = std::move(above);
    }
    return std::nullopt;
}

/// The blocks of a slab that are not handed out yet.
class FreeRuns {
public:
    FreeRuns(std::vector<Extent> runs, Bytes alignment) : runs_(std::move(runs)), alignment_(alignment) {
        std::ranges::sort(runs_, {}, &Extent::physical);
    }

    /// Passes over a few short runs to one that holds so much. False if there is none near.
    bool find_room_for(Bytes size, Bytes offset) {
        constexpr std::size_t most_passed = 16;
        for (std::size_t index = next_; index < std::min(runs_.size(), next_ + most_passed); ++index) {
            if (runs_[index].length < size + padding(runs_[index], offset)) continue;
            next_ = index;
            return true;
        }
        return false;
    }

    /// The slot and length of at most `size`, for that offset of a file. Nothing if all is handed out.
    std::optional<std::pair<Bytes, Bytes>> take(Bytes size, Bytes offset) {
        while (next_ < runs_.size() && runs_[next_].length <= padding(runs_[next_], offset)) ++next_;
        if (next_ == runs_.size()) return std::nullopt;
        Extent& run = runs_[next_];
        const Bytes slot = run.logical + padding(run, offset);
        const Bytes length = std::min(size, run.logical_end() - slot);
        run = {.logical = slot + length, .physical = {}, .length = run.logical_end() - slot - length};
        return std::pair(slot, length);
    }

private:
    [[nodiscard]] Bytes padding(const Extent& run, Bytes offset) const {
        return (offset % alignment_ + alignment_ - run.logical % alignment_) % alignment_;
    }

    std::vector<Extent> runs_;
    Bytes alignment_;
    std::size_t next_ = 0;
};

bool hand_out(Part& part, FreeRuns& runs, const std::shared_ptr<const File>& slab) {
    // A file in one piece must stay so.
    if (part.segments.size() == 1 &&
        !runs.find_room_for(part.bytes_to_move(), part.segments.front().extent.logical))
        return false;
    std::vector<Segment> placed;
    for (const Segment& segment : part.segments) {
        if (!segment.moves) placed.push_back(segment);
        for (Extent rest = segment.extent; segment.moves && rest.length > Bytes{0};) {
            const auto taken = runs.take(rest.length, rest.logical);
            if (!taken) return false;
            const auto [slot, length] = *taken;
            placed.push_back({.extent = {rest.logical, rest.physical, length, rest.flags},
                              .moves = true,
                              .donor = slab,
                              .slot = slot});
            rest = {rest.logical + length, rest.physical + length, rest.length - length, rest.flags};
        }
    }
    part.segments = std::move(placed);
    return true;
}

}  // namespace

File home_for_donors(Batch& batch) {
    const std::uint64_t mount = mount_of(live(batch).front().file);
    const File* tried = nullptr;
    for (const Part& part : live(batch)) {
        if (std::exchange(tried, part.directory.get()) == part.directory.get()) continue;
        if (std::optional<File> home = writable_at_or_above(*part.directory, mount)) return std::move(*home);
    }
    for (const char* path : {"/var/tmp", "/tmp"}) {
        File home(::open(path, O_PATH | O_DIRECTORY | O_CLOEXEC), path);
        if (home.descriptor() >= 0 && mount_of(home) == mount && takes_new_files(home)) return home;
    }
    throw SystemError(EACCES, "cannot make a temporary file");
}

std::shared_ptr<const File> new_donor(const File& home) {
    return std::make_shared<const File>(home.open_entry(".", O_TMPFILE | O_EXCL | O_RDWR, 0600));
}

void share_out_a_slab(Batch& batch, const std::shared_ptr<const File>& slab, Bytes block, Bytes alignment) {
    Bytes size;
    for (const Part& part : live(batch))
        size += part.bytes_to_move() + (alignment - block) * part.segments.size();
    size = round_up(size, alignment);
    slab->allocate(Bytes{0}, size);
    FiemapReader reader(false);
    // The ends of several runs are lost to files that must stay whole.
    if (reader.extents_of(*slab).size() > 1) slab->allocate(size, round_up(size / 2, alignment));
    FreeRuns runs(reader.extents_of(*slab), alignment);
    for (Part& part : live(batch)) {
        if (!hand_out(part, runs, slab)) part.leave(setback::no_better_place());
    }
}

void empty_donors(Batch& batch) {
    for (Part& part : batch) {
        for (Segment& segment : part.segments) {
            const std::shared_ptr<const File> donor = std::move(segment.donor);
            // If that fails, closing it frees them.
            if (donor.use_count() == 1 && ::ftruncate(donor->descriptor(), 0) != 0) continue;
        }
    }
}

}  // namespace fsshare::mend
