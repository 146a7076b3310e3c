#include "fsshare/layout/extent.hpp"

namespace fsshare {

void append_joined(std::vector<Extent>& extents, const Extent& next) {
    if (!extents.empty()) {
        Extent& last = extents.back();
        const bool adjacent_on_disk = last.has(Extent::unplaced) || last.physical_end() == next.physical;
        if (last.flags == next.flags && !last.has(Extent::inline_data | Extent::encoded) &&
            last.logical_end() == next.logical && adjacent_on_disk) {
            last.length += next.length;
            return;
        }
    }
    extents.push_back(next);
}

bool starts_fragment(const Extent& previous, const Extent& next) {
    if (!previous.has_address() || !next.has_address()) return true;
    if (previous.has(Extent::encoded)) return !previous.may_end_at(next.physical);
    return next.physical != previous.physical_end() &&
           next.physical != previous.physical + (next.logical - previous.logical);
}

}  // namespace fsshare
