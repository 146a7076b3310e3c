#include "dedupe.hpp"

#include <linux/fs.h>
#include <sys/ioctl.h>

#include <array>
#include <cerrno>

#include "fsshare/base/error.hpp"

namespace fsshare::mend {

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

void Dedupe::move(Batch& batch, Pace& pace) {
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

void Dedupe::read_donors_back(Batch& batch) {
    for (Part& part : live(batch)) {
        for (const Chunk& chunk : chunks_of(part)) fetch(*chunk.donor, chunk.slot, chunk.extent.length);
    }
}

void Dedupe::take_over(const Chunk& whole) {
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

}  // namespace fsshare::mend
