#include "fsshare/experiments/files/direct_io.hpp"

#include "fsshare/base/error.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/limits.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/page_cache.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare::files {

bool buffers_direct_writes(const Target& target) {
    if (type_of_storage(target.directory).family != Family::btrfs) return false;
    try {
        const ScratchFiles scratch(target.directory, target.naming, 1, {.open_flags = O_DIRECT});
        const File& file = scratch.files().front();
        const Mapping data(round_up(direct_alignment(file).value_or(page_size()), page_size()));
        return write_passes_through_cache(file, data.bytes());
    } catch (const SystemError&) {
        return false;  // such as a full disk, which the run reports in its place
    }
}

Bytes buffered_into_holes(std::span<const File> written, const Pattern& pattern, Seed seed) {
    Bytes buffered;
    if (pattern.access == Access::sequential || !lacks_extents(written.front())) return buffered;
    const Bytes block = room_in(written.front()).block;
    for (std::uint32_t file = 0; file < pattern.files; ++file) {
        CallOrder order(pattern, seed, file);
        Bytes file_end;
        for (Call call; order.next(call);) {
            stop_if_asked();
            const Bytes call_end = call.offset + call.size;
            // Of several calls that share a block, only one finds it a hole.
            if (round_up(call.offset, block) < std::min(call_end, file_end)) buffered += call.size;
            file_end = std::max(file_end, call_end);
        }
    }
    return buffered;
}

}  // namespace fsshare::files
