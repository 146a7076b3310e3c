#include "bad_stretches.hpp"

#include <algorithm>
#include <utility>

#include "fsshare/layout/read_order.hpp"

namespace fsshare::mend {
namespace {

/// Of a row of items, finds the stretches that gain most in all, if each must gain `least`.
class StretchFinder {
public:
    struct Found {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
    };

    explicit StretchFinder(Seconds least) : least_(least) {}

    /// `joining` is gained if the item before it is in the same stretch, and `own` in any case.
    void add(Found item, Seconds joining, Seconds own) {
        if (is_open_ && sum_ + joining > std::max(Seconds{}, best_ - least_)) {
            sum_ += joining + own;
        } else {
            close();
            is_open_ = true;
            open_ = item;
            sum_ = best_ = own;
        }
        if (sum_ <= best_) return;
        best_ = sum_;
        open_.end = item.end;
    }

    [[nodiscard]] std::vector<Found> finish() {
        close();
        return std::move(found_);
    }

private:
    void close() {
        if (is_open_ && best_ > least_) found_.push_back(open_);
    }

    Seconds least_;
    bool is_open_ = false;
    Found open_;
    Seconds sum_{};
    Seconds best_{};
    std::vector<Found> found_;
};

/// In bytes of the file.
std::vector<StretchFinder::Found> stretches_inside(const FileLayout& file, const Volume& volume,
                                                   const DiskModel& model) {
    StretchFinder finder(model.seek * DiskModel::notable_seeks);
    const Bytes end = round_up(file.size, volume.block);
    const Extent* last = nullptr;
    Bytes start;
    Bytes data;
    Seconds jump{};
    const auto end_fragment = [&] {
        finder.add({start.count, std::min(last->logical_end(), end).count}, jump,
                   -model.transfer(std::exchange(data, Bytes{0})) * DiskModel::notable_share);
    };
    for (const Extent& extent : file.extents) {
        if (extent.logical >= end || !extent.has_address()) continue;
        if (last != nullptr && starts_fragment(*last, extent)) {
            end_fragment();
            jump = model.jump(last->physical_end(), extent.physical, volume.addresses);
        }
        if (data == Bytes{0}) start = extent.logical;
        data += std::min(extent.logical_end(), end) - extent.logical;
        last = &extent;
    }
    if (last != nullptr) end_fragment();
    return finder.finish();
}

bool lies_on_the_disk(const FileLayout& file) {
    return file.size > Bytes{0} && std::ranges::any_of(file.extents, &Extent::has_address);
}

/// In places of `order`.
std::vector<StretchFinder::Found> scattered_stretches(const Layout& layout,
                                                      std::span<const std::uint32_t> order,
                                                      const DiskModel& model) {
    if (order.empty() || layout.volumes[layout.files[order.front()].volume].addresses == Addresses::per_file)
        return {};
    std::vector<float> reaching;
    static_cast<void>(FileEnds(layout, model).cost_of(order, &reaching));
    StretchFinder finder(model.seek * DiskModel::notable_jumps);
    std::string_view directory;
    for (std::size_t place = 0; place < order.size(); ++place) {
        const FileLayout& file = layout.files[order[place]];
        if (!lies_on_the_disk(file)) continue;
        const FileMeasures measures = measure(layout, file, model);
        Seconds own = measures.extra - measures.transfer * DiskModel::notable_scatter;
        // A file that is moved anyway is no reason to move its neighbours.
        if (model.is_worth_removing(measures.extra, measures.transfer)) own = {};
        if (model.is_too_large_to_gather(measures.transfer)) own = -model.seek * 2;
        // A reader goes to each directory's own records anyway.
        const bool is_first = std::exchange(directory, directory_of(file.path)) != directory_of(file.path);
        finder.add({place, place + 1}, Seconds(is_first ? 0 : reaching[order[place]]), own);
    }
    return finder.finish();
}

}  // namespace

std::vector<Range> bad_stretches(const Layout& layout, std::span<const std::uint32_t> order,
                                 const DiskModel& model) {
    const std::vector<StretchFinder::Found> scattered = scattered_stretches(layout, order, model);
    auto next = scattered.begin();
    std::vector<Range> ranges;
    std::uint32_t stretch = 0;
    for (std::size_t place = 0; place < order.size(); ++place) {
        if (next != scattered.end() && place == next->end) {
            ++next;
            ++stretch;
        }
        const FileLayout& file = layout.files[order[place]];
        if (!lies_on_the_disk(file)) continue;
        const Volume& volume = layout.volumes[file.volume];
        if (next != scattered.end() && place >= next->begin &&
            !model.is_too_large_to_gather(measure(layout, file, model).transfer)) {
            ranges.push_back({order[place], stretch, Bytes{0}, round_up(file.size, volume.block)});
            continue;
        }
        for (const auto& [from, to] : stretches_inside(file, volume, model))
            ranges.push_back({order[place], ++stretch, Bytes{from}, Bytes{to}});
        ++stretch;
    }
    return ranges;
}

}  // namespace fsshare::mend
