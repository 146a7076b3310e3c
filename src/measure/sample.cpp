#include "sample.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "fsshare/layout/read_order.hpp"

namespace fsshare {
namespace {

constexpr std::uint64_t windows = 8;
/// Windows cut an extent only at multiples of this, so that no page is in two stretches.
constexpr Bytes grain = 64_KiB;

/// An extent's data, with the share of the limits that it uses up.
struct Item {
    const FileLayout* file;
    Bytes offset;
    Bytes size;
    /// Of the whole file.
    Bytes end_of_data;
    bool is_plain;
    double weight;
};

Bytes end_of_data_in(const FileLayout& file) {
    for (const Extent& extent : std::views::reverse(file.extents)) {
        if (extent.logical < file.size && !extent.has(Extent::unwritten))
            return std::min(extent.logical_end(), file.size);
    }
    return {};
}

/// Holes and unwritten extents are left out, as reading them does not touch the disk.
void for_each_item(const Layout& layout, std::span<const std::uint32_t> order,
                   const std::function<void(const Item&)>& take) {
    const DiskModel model;
    Bytes head;
    for (const std::uint32_t index : order) {
        const FileLayout& file = layout.files[index];
        const Bytes end_of_data = end_of_data_in(file);
        double weight = 1 / most_sampled_files;
        for (const Extent& extent : file.extents) {
            if (extent.logical >= file.size) break;
            if (extent.has(Extent::unwritten)) continue;
            const Bytes size = std::min(extent.length, file.size - extent.logical);
            weight += size.real() / most_sampled_bytes.real();
            if (extent.has_address()) {
                weight += model.jump(head, extent.physical, layout.volumes[file.volume].addresses) /
                          model.seek / most_sampled_jumps;
                head = extent.physical_end();
            }
            take({&file, extent.logical, size, end_of_data,
                  !extent.has(Extent::inline_data | Extent::encoded), std::exchange(weight, 0)});
        }
    }
}

class Sampler {
public:
    Sampler(double total, double limit, Seed seed)
        : stride_(total / windows), width_(std::min(limit, total) / windows) {
        sample_.is_whole = total <= limit;
        // The last window may wrap around to the start.
        start_ =
            sample_.is_whole ? 0 : stride_ * (static_cast<double>(seed.below(1U << 30U)) / (1U << 30U) - 1);
    }

    void add(const Item& item) {
        if (sample_.is_whole) {
            take(item, Bytes{0}, item.size);
            return;
        }
        const double from = std::exchange(passed_, passed_ + item.weight);
        const auto byte_at = [&](double weight) {
            if (weight >= passed_) return item.size;
            const Bytes byte{
                static_cast<std::uint64_t>(std::max(0.0, weight - from) / item.weight * item.size.real())};
            return byte - byte % grain;
        };
        while (start_ < passed_) {
            const double end = start_ + width_;
            if (end > from) take(item, byte_at(start_), byte_at(end));
            if (end > passed_) return;
            in_gap_ = true;
            start_ += stride_;
        }
    }

    [[nodiscard]] Sample finish() { return std::move(sample_); }

private:
    void take(const Item& item, Bytes from, Bytes to) {
        if (from >= to) return;
        if (sample_.files.empty() || sample_.files.back() != item.file) sample_.files.push_back(item.file);
        const bool after_gap = std::exchange(in_gap_, false) && !sample_.stretches.empty();
        const Stretch next{.file = sample_.files.size() - 1,
                           .offset = item.offset + from,
                           .size = to - from,
                           .after_gap = after_gap,
                           .is_cut = !sample_.is_whole && item.offset + to < item.end_of_data,
                           .is_plain = item.is_plain};
        if (Stretch* last = sample_.stretches.empty() ? nullptr : &sample_.stretches.back();
            last != nullptr && last->file == next.file && !after_gap) {
            last->is_cut = false;
            if (last->offset + last->size == next.offset && last->is_plain == next.is_plain) {
                last->size += next.size;
                last->is_cut = next.is_cut;
                return;
            }
        }
        sample_.stretches.push_back(next);
    }

    Sample sample_;
    // In weights.
    double stride_;
    double width_;
    double start_ = 0;
    double passed_ = 0;
    bool in_gap_ = false;
};

}  // namespace

Sample draw_sample(const Layout& layout, Seed seed, double share) {
    return draw_sample(layout, files_in(ReadOrder::name, layout), seed, share);
}

Sample draw_sample(const Layout& layout, std::span<const std::uint32_t> order, Seed seed, double share) {
    double total = 0;
    for_each_item(layout, order, [&total](const Item& item) { total += item.weight; });
    Sampler sampler(total, share, seed);
    for_each_item(layout, order, [&sampler](const Item& item) { sampler.add(item); });
    return sampler.finish();
}

}  // namespace fsshare
