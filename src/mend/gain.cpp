#include "gain.hpp"

#include <map>

#include "fsshare/layout/fiemap.hpp"

namespace fsshare::mend {
namespace {

/// The jumps to and from the new place, which the old one may not have had.
constexpr double jumps_around = 2;
/// Of what the best place would save.
constexpr double least_share_saved = 0.25;

template <typename Take>
void for_each_stretch(Batch& batch, const Take& take) {
    for (auto first = batch.begin(); first != batch.end();) {
        const auto end = std::find_if(first, batch.end(),
                                      [first](const Part& part) { return part.stretch != first->stretch; });
        take(std::span<Part>(first, end));
        first = end;
    }
}

/// False if the donor lacks a block.
bool add_planned(Part& part, const Segment& segment, std::span<const Extent> donor) {
    const Bytes end = segment.slot + segment.extent.length;
    Bytes at = segment.slot;
    for (auto piece = std::ranges::upper_bound(donor, at, {}, &Extent::logical_end); at < end; ++piece) {
        if (piece == donor.end() || piece->logical > at || !piece->has_address() ||
            piece->has(Extent::encoded))
            return false;
        const Bytes length = std::min(end, piece->logical_end()) - at;
        append_joined(part.planned, {.logical = segment.extent.logical + (at - segment.slot),
                                     .physical = piece->physical + (at - piece->logical),
                                     .length = length});
        at += length;
    }
    return true;
}

void look_at_donors(Batch& batch) {
    FiemapReader reader(false);
    std::map<const File*, std::vector<Extent>> donors;
    for (Part& part : live(batch)) {
        part.planned.clear();
        for (const Segment& segment : part.segments) {
            if (!segment.moves) {
                part.planned.push_back(segment.extent);
                continue;
            }
            const auto [donor, is_new] = donors.try_emplace(segment.donor.get());
            if (is_new) donor->second = reader.extents_of(*segment.donor);
            if (!add_planned(part, segment, donor->second)) part.leave(setback::no_better_place());
        }
    }
}

/// The bytes of a file that have the same address in both lists.
Bytes in_the_same_place(std::span<const Extent> one, std::span<const Extent> other) {
    Bytes sum;
    for (auto a = one.begin(), b = other.begin(); a != one.end() && b != other.end();) {
        const Bytes from = std::max(a->logical, b->logical);
        const Bytes to = std::min(a->logical_end(), b->logical_end());
        if (from < to && a->physical + (from - a->logical) == b->physical + (from - b->logical))
            sum += to - from;
        ++(a->logical_end() == to ? a : b);
    }
    return sum;
}

}  // namespace

GainJudge::Jumps GainJudge::jumps_of(std::span<const Part> parts, Lying lying) const {
    Jumps jumps;
    std::optional<Extent> last;
    bool last_moves = false;
    for (const Part& part : parts) {
        bool is_first = true;
        const auto add = [&](const Extent& extent, bool moves) {
            const bool is_new_file = std::exchange(is_first, false);
            if (!last || is_new_file || starts_fragment(*last, extent)) {
                ++jumps.fragments;
                const Seconds cost = jump_between(last, extent);
                jumps.time += cost;
                if (last_moves && moves) jumps.curable += cost;
            }
            last = extent;
            last_moves = moves;
        };
        if (lying == Lying::as_planned && part.is_live) {
            for (const Extent& extent : part.planned) add(extent, false);
        } else {
            for (const Segment& segment : part.segments) add(segment.extent, segment.moves && part.is_live);
        }
    }
    return jumps;
}

Seconds GainJudge::jump_between(const std::optional<Extent>& last, const Extent& next) const {
    if (!last || last->may_end_at(next.physical)) return {};
    return model_.jump(last->physical_end(), next.physical, volume_.addresses);
}

bool GainJudge::gains(std::span<const Part> parts) const {
    const Jumps now = jumps_of(parts, Lying::now);
    return now.time - jumps_of(parts, Lying::as_planned).time >
           std::max(model_.seek * jumps_around, now.curable * least_share_saved);
}

Seconds GainJudge::drop_what_cannot_gain(Batch& batch) const {
    Seconds saved{};
    for_each_stretch(batch, [&](std::span<Part> parts) {
        Bytes bytes;
        for (const Part& part : parts) bytes += part.is_live ? part.bytes_to_move() : Bytes{0};
        // Half of what a whole stretch must gain, as a batch may hold a better part of it.
        const Seconds curable = jumps_of(parts, Lying::now).curable;
        if (model_.is_worth_removing(curable * 2, model_.transfer(bytes))) {
            saved += curable;
        } else {
            for (Part& part : parts) part.is_live = false;
        }
    });
    return saved;
}

void GainJudge::leave_what_does_not_gain(Batch& batch) const {
    look_at_donors(batch);
    for (Part& part : live(batch)) {
        const Jumps now = jumps_of({&part, 1}, Lying::now);
        const Jumps planned = jumps_of({&part, 1}, Lying::as_planned);
        const std::uint64_t fragments = planned.fragments + (part.is_split ? 1 : 0);
        if (fragments > now.fragments || planned.time > now.time) {
            part.leave(setback::no_better_place());
        } else {
            part.spare_fragments = now.fragments - fragments;
        }
    }
    for_each_stretch(batch, [this](std::span<Part> parts) {
        if (gains(parts)) return;
        for (Part& part : parts) {
            if (part.is_live && !gains({&part, 1})) part.leave(setback::no_better_place());
        }
    });
}

Bytes bytes_moved(const Part& part, std::span<const Extent> now) {
    const Bytes arrived = in_the_same_place(now, part.planned);
    Bytes stayed;
    for (const Segment& segment : part.segments) stayed += segment.moves ? Bytes{0} : segment.extent.length;
    return arrived - std::min(arrived, stayed);
}

}  // namespace fsshare::mend
