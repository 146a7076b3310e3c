#include "shared_blocks.hpp"

#include <algorithm>

namespace fsshare::image {
namespace {

struct Stretch {
    Bytes start;
    Bytes end;
};

/// In disk order, and apart from each other.
std::vector<Stretch> mapped_more_than_once(InodeTable& inodes) {
    std::vector<Stretch> mapped;
    inodes.for_each([&mapped](const Inode& inode) {
        for (const Extent& extent : inode.extents) {
            if (extent.has_address()) mapped.push_back({extent.physical, extent.physical_end()});
        }
    });
    std::ranges::sort(mapped, {}, &Stretch::start);
    std::vector<Stretch> shared;
    Bytes covered;
    for (const auto& [start, end] : mapped) {
        if (const Bytes overlap_end = std::min(end, covered); start < overlap_end) {
            if (shared.empty() || shared.back().end < start) shared.push_back({start, overlap_end});
            shared.back().end = std::max(shared.back().end, overlap_end);
        }
        covered = std::max(covered, end);
    }
    return shared;
}

void append_marked(std::vector<Extent>& extents, Extent rest, const std::vector<Stretch>& shared) {
    const auto take_up_to = [&](Bytes end, std::uint8_t flag) {
        if (end <= rest.physical) return;
        Extent part = rest;
        part.length = std::min(rest.length, end - rest.physical);
        part.flags |= flag;
        extents.push_back(part);
        rest.logical += part.length;
        rest.physical += part.length;
        rest.length = rest.length - part.length;
    };
    const Bytes end = rest.physical_end();
    for (auto stretch = std::ranges::upper_bound(shared, rest.physical, {}, &Stretch::end);
         rest.has_address() && stretch != shared.end() && stretch->start < end; ++stretch) {
        take_up_to(stretch->start, 0);
        take_up_to(stretch->end, Extent::shared);
    }
    if (rest.length > Bytes{0}) extents.push_back(rest);
}

}  // namespace

void mark_shared_blocks(InodeTable& inodes, Arena& arena) {
    const std::vector<Stretch> shared = mapped_more_than_once(inodes);
    std::vector<Extent> marked;
    inodes.for_each([&](Inode& inode) {
        marked.clear();
        for (const Extent& extent : inode.extents) append_marked(marked, extent, shared);
        if (!std::ranges::equal(marked, inode.extents)) inode.extents = arena.keep(marked);
    });
}

}  // namespace fsshare::image
