#include "fsshare/layout/read_order.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fsshare/layout/reserve.hpp"

namespace fsshare {
namespace {

/// As paths sort, but a directory's files come before a longer name that starts like the directory's.
bool comes_first_by_name(std::string_view a, std::string_view b) {
    const auto [in_a, in_b] = std::ranges::mismatch(a, b);
    if (in_a == a.end() || in_b == b.end()) return a.size() < b.size();
    return *in_a == '/' ||
           (*in_b != '/' && static_cast<unsigned char>(*in_a) < static_cast<unsigned char>(*in_b));
}

/// Positions are nearly dense, so counting them is several times as quick as sorting.
std::vector<std::uint32_t> by_position(const std::vector<FileLayout>& files,
                                       std::uint32_t Position::* order) {
    const auto position_of = [&](std::uint32_t file) { return files[file].position.*order; };
    const std::size_t last = files.size() * 2;
    std::vector<std::uint32_t> starts(last + 2);
    for (const FileLayout& file : files) ++starts[std::min<std::size_t>(file.position.*order, last) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto beyond = static_cast<std::ptrdiff_t>(starts[last]);
    std::vector<std::uint32_t> sorted(files.size());
    for (std::uint32_t file = 0; file < files.size(); ++file)
        sorted[starts[std::min<std::size_t>(position_of(file), last)]++] = file;
    std::ranges::stable_sort(sorted.begin() + beyond, sorted.end(), {}, position_of);
    return sorted;
}

}  // namespace

const char* name_of(ReadOrder order) {
    if (order == ReadOrder::name) return "name";
    return order == ReadOrder::directory ? "directory" : "inode";
}

std::vector<std::uint32_t> files_in(ReadOrder order, const Layout& layout) {
    if (order != ReadOrder::name) {
        return by_position(layout.files,
                           order == ReadOrder::directory ? &Position::listed : &Position::by_inode);
    }
    std::vector<std::uint32_t> files(layout.files.size());
    std::iota(files.begin(), files.end(), 0U);
    const auto path_of = [&layout](std::uint32_t file) { return layout.files[file].path; };
    if (!std::ranges::is_sorted(files, comes_first_by_name, path_of))
        std::ranges::stable_sort(files, comes_first_by_name, path_of);
    return files;
}

FileEnds::FileEnds(const Layout& layout, const DiskModel& model) : layout_(layout), model_(model) {
    reserve_to_fill(ends_, layout.files.size());
    for (const FileLayout& file : layout.files) {
        Ends& ends = ends_.emplace_back();
        for (const Extent& extent : file.extents) {
            if (extent.logical >= file.size) break;
            if (!extent.has_address()) continue;
            const bool is_compressed = extent.has(Extent::encoded);
            ends.slack = is_compressed ? static_cast<std::uint32_t>(extent.length.count) : 0;
            ends.is_counted = ends.is_counted || !is_compressed;
            if (ends.end == Bytes{0}) ends.start = extent.physical;
            ends.end =
                extent.logical_end() <= file.size
                    ? extent.physical_end()
                    : extent.physical + std::min(extent.length, round_up(file.size - extent.logical,
                                                                         layout.volumes[file.volume].block));
        }
    }
}

Between FileEnds::cost_of(std::span<const std::uint32_t> order, std::vector<float>* each) const {
    // Each file system has a head of its own.
    std::vector<Ends> heads(layout_.volumes.size());
    if (each != nullptr) each->assign(ends_.size(), 0);
    Between between;
    for (const std::uint32_t file : order) {
        const Ends& ends = ends_[file];
        if (ends.end == Bytes{0}) continue;
        const std::uint32_t volume = heads.size() > 1 ? layout_.files[file].volume : 0;
        const Ends last = std::exchange(heads[volume], ends);
        const bool follows = ends.start <= last.end && last.end <= ends.start + Bytes{last.slack};
        if (last.end > Bytes{0} && ends.is_counted && !follows) {
            const Seconds cost = model_.jump(last.end, ends.start, layout_.volumes[volume].addresses);
            between.time += cost;
            if (cost >= model_.seek) ++between.seeks;
            if (each != nullptr) (*each)[file] = static_cast<float>(cost.count());
        }
    }
    return between;
}

std::optional<Seconds> time_by_name(const Layout& layout, const DiskModel& model) {
    Totals totals;
    for (const FileLayout& file : layout.files) totals.add(file, measure(layout, file, model));
    if (!totals.fragments() ||
        std::ranges::count(layout.volumes, Addresses::per_file, &Volume::addresses) > 0)
        return std::nullopt;
    return totals.time_with(FileEnds(layout, model).cost_of(files_in(ReadOrder::name, layout)).time, model);
}

}  // namespace fsshare
