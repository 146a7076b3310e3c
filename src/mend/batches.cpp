#include "batches.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/layout/mobility.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/signals.hpp"
#include "mover.hpp"

namespace fsshare::mend {
namespace {

/// So many of the smallest files make a run that is worth its seek.
constexpr std::uint64_t most_files_in_a_batch = 4096;
/// Whoever opens one of them during the swap has to wait.
constexpr std::size_t most_copies_in_a_batch = 256;
constexpr Bytes smallest_batch = 256_KiB;

std::size_t files_that_can_be_open() {
    // A file, its directory and a donor or two; and those of the program itself.
    constexpr std::uint64_t each = 4;
    constexpr std::uint64_t others = 32;
    const std::uint64_t limit = raise_open_file_limit(most_files_in_a_batch * each + others);
    return std::clamp<std::uint64_t>((std::max(limit, others) - others) / each, 1, most_files_in_a_batch);
}

}  // namespace

Batches::Batches(const Layout& layout, const Options& options, std::vector<Range> ranges, Bytes most)
    : layout_(layout),
      options_(options),
      ranges_(std::move(ranges)),
      most_(most),
      most_files_(files_that_can_be_open()) {}

Batch Batches::next() {
    Batch batch;
    needs_copies_.reset();
    limit_ = most_;
    taken_ = {};
    while (!are_done() &&
           batch.size() < (needs_copies() ? std::min(most_files_, most_copies_in_a_batch) : most_files_)) {
        stop_if_asked();
        const std::uint32_t index = ranges_[next_].file;
        try {
            if (!add(batch, opener_.open(index))) break;
        } catch (const SystemError& error) {
            add_unmoved(batch, {.index = index}, setback::after(error.number(), "Opening"));
        }
    }
    return batch;
}

bool Batches::add(Batch& batch, Part part) {
    Range& range = ranges_[next_];
    const Volume& volume = layout_.volumes[layout_.files[range.file].volume];
    const Hindrance hindrance = hindrance_for(part.traits, volume);
    const bool is_copied = options_.copy && yields_to_a_copy(hindrance);
    if (!needs_copies_) look_at_free_space(part.file);
    const Bytes bytes =
        is_copied ? sector * static_cast<std::uint64_t>(part.file.status().st_blocks) : bytes_in(range);

    std::optional<Setback> obstacle;
    if (is_copied) {
        obstacle = bytes > free_ / 2 ? setback::no_room() : obstacle_to_a_copy(part);
    } else if (hindrance != Hindrance::none) {
        obstacle = setback::of(hindrance);
    } else if (volume.kind().family == Family::ext &&
               ::faccessat(AT_FDCWD, part.file.descriptor_path().c_str(), W_OK, AT_EACCESS) != 0) {
        obstacle = {"ext4 moves only files that you may write to; use `chmod u+w`, or run it as root."};
    } else if (limit_ < smallest_batch) {
        obstacle = setback::no_room();
    }
    if (obstacle) {
        add_unmoved(batch, std::move(part), std::move(*obstacle));
        return true;
    }
    if (needs_copies_ && (needs_copies_ != is_copied || taken_ + bytes > limit_)) return false;

    const Bytes end = is_copied ? range.to : end_after(range, limit_);
    part.stretch = range.stretch;
    part.is_split = end < range.to;
    find_segments(part, is_copied ? Bytes{0} : range.from, is_copied ? Bytes::max() : end, is_copied);
    needs_copies_ = is_copied;
    taken_ += bytes;
    batch.push_back(std::move(part));
    if (end < range.to) {
        done_ += limit_;
        range.from = end;
        return false;
    }
    pass_range();
    while (is_copied && !are_done() && ranges_[next_].file == range.file) pass_range();
    return true;
}

// Only its ends matter, to the files around it.
void Batches::add_unmoved(Batch& batch, Part part, Setback why) {
    part.stretch = ranges_[next_].stretch;
    if (const std::span<const Extent> extents = extents_in(ranges_[next_]); !extents.empty())
        part.segments = {{.extent = extents.front()}, {.extent = extents.back()}};
    part.leave(std::move(why));
    batch.push_back(std::move(part));
    pass_range();
}

void Batches::find_segments(Part& part, Bytes from, Bytes to, bool is_copied) {
    const Volume& volume = layout_.volumes[layout_.files[part.index].volume];
    const bool may_unshare = options_.unshare && free_ > volume.available.value_or(Bytes{0}) / 8;
    std::size_t unmovable = 0;
    for (const Extent& extent :
         reader_.extents_of(part.file, from, std::min(to, round_up(part.size, volume.block)))) {
        if (!extent.has_address()) continue;
        const bool is_movable = is_copied || can_move(extent);
        const bool stays_shared = is_movable && extent.has(Extent::shared) && !may_unshare;
        part.segments.push_back({.extent = extent, .moves = is_movable && !stays_shared});
        part.is_live = part.is_live || part.segments.back().moves;
        if (!is_movable) ++unmovable;
        if (!stays_shared) continue;
        shared_ += extent.length;
        part.setback = options_.unshare ? setback::no_room() : setback::shared();
    }
    if (!part.setback && unmovable > 0) {
        part.setback = {
            "The kernel has no safe call to move compressed data, or space that is reserved and not yet "
            "written."};
    }
}

// With the slack of a slab, a batch takes well under half of it.
void Batches::look_at_free_space(const File& file) {
    free_ = room_in(file).bytes.value_or(Bytes::max());
    limit_ = std::min(most_, free_ / 4);
    limit_ = limit_ - limit_ % smallest_batch;
}

std::span<const Extent> Batches::extents_in(const Range& range) const {
    const std::span<const Extent> all = layout_.files[range.file].extents;
    return {std::ranges::upper_bound(all, range.from, {}, &Extent::logical_end),
            std::ranges::lower_bound(all, range.to, {}, &Extent::logical)};
}

Bytes Batches::bytes_in(const Range& range) const {
    Bytes sum;
    for (const Extent& extent : extents_in(range))
        sum += std::min(extent.logical_end(), range.to) - std::max(extent.logical, range.from);
    return sum;
}

Bytes Batches::end_after(const Range& range, Bytes bytes) const {
    for (const Extent& extent : extents_in(range)) {
        const Bytes start = std::max(extent.logical, range.from);
        if (extent.logical_end() - start >= bytes) return std::min(start + bytes, range.to);
        bytes = bytes - (extent.logical_end() - start);
    }
    return range.to;
}

void Batches::pass_range() {
    done_ += bytes_in(ranges_[next_++]);
}

Bytes Batches::total() const {
    Bytes sum = done_;
    for (const Range& range : std::span(ranges_).subspan(next_)) sum += bytes_in(range);
    return sum;
}

std::vector<std::uint32_t> Batches::files() const {
    std::vector<std::uint32_t> files;
    for (const Range& range : ranges_) {
        const bool is_new = files.empty() || files.back() != range.file;
        if (is_new && !layout_.files[range.file].has(FileLayout::read_only)) files.push_back(range.file);
    }
    return files;
}

}  // namespace fsshare::mend
