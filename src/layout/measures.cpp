#include "fsshare/layout/measures.hpp"

#include <algorithm>
#include <utility>

namespace fsshare {
namespace {

std::optional<double> score_of(std::uint64_t breaks, std::uint64_t joints) {
    if (joints == 0) return std::nullopt;
    return 1 - static_cast<double>(breaks) / static_cast<double>(joints);
}

}  // namespace

const char* name_of(Unknown unknown) {
    switch (unknown) {
        case Unknown::no_fiemap: return "no_fiemap";
        case Unknown::unplaced: return "unplaced";
        case Unknown::compressed: return "compressed";
        case Unknown::no: break;
    }
    return "";
}

std::optional<std::uint64_t> FileMeasures::fragments() const {
    return unknown == Unknown::no ? std::optional(count) : std::nullopt;
}

std::optional<double> FileMeasures::layout_score() const {
    return unknown == Unknown::no && blocks >= 2 ? score_of(count - 1, blocks - 1) : std::nullopt;
}

void FileMeter::add(const Extent& extent) {
    // The block in which the file ends still belongs to it.
    const Bytes end = std::min(round_up(size_, volume_.block), extent.logical_end());
    const Bytes inside = end > extent.logical ? end - extent.logical : Bytes{0};
    measures_.space.past_end += extent.length - inside;
    if (inside == Bytes{0}) return;

    if (extent.has(Extent::unwritten)) measures_.space.unwritten += inside;
    if (extent.has(Extent::shared)) measures_.space.shared += inside;
    if (extent.has(Extent::unplaced)) {
        measures_.space.unplaced += inside;
        measures_.unknown = Unknown::unplaced;
    } else if (extent.has(Extent::encoded) && !extent.has(Extent::inline_data) &&
               measures_.unknown == Unknown::no) {
        measures_.unknown = Unknown::compressed;
    }
    if (measures_.count == 0 || starts_fragment(previous_, extent)) {
        const Seconds before = measures_.extra;
        if (measures_.count++ > 0) jump_to(extent);
        if (extent.logical > previous_.logical_end()) measures_.across_holes += measures_.extra - before;
        end_fragment();
    }
    measures_.blocks += units_covering(inside, volume_.block);
    fragment_ += inside;
    previous_ = extent;
}

void FileMeter::jump_to(const Extent& extent) {
    if (volume_.addresses == Addresses::logical || !previous_.has_address() || !extent.has_address()) {
        measures_.extra += model_.seek;
        return;
    }
    const Bytes from = previous_.physical_end();
    const bool forward = extent.physical > from;
    const Bytes gap = forward ? extent.physical - from : from - extent.physical;
    // The head waits for a short gap to pass under it, which is quicker than a seek.
    measures_.extra += forward ? std::min(model_.seek, model_.transfer(gap)) : model_.seek;
    if (histograms_ == nullptr) return;
    histograms_->gaps.add(gap);
    if (!forward) ++histograms_->backward_gaps;
}

void FileMeter::end_fragment() {
    const Bytes size = std::exchange(fragment_, Bytes{0});
    if (histograms_ != nullptr && size > Bytes{0}) histograms_->fragments.add(size);
}

FileMeasures FileMeter::finish() {
    end_fragment();
    if (measures_.unknown != Unknown::no) {
        measures_.extra = {};
    } else if (measures_.count > 0) {
        measures_.ideal = model_.seek + model_.transfer(volume_.block * measures_.blocks);
    }
    return measures_;
}

FileMeasures measure(const Layout& layout, const FileLayout& file, const DiskModel& model,
                     SizeHistograms* histograms) {
    if (!file.mapped) return {.unknown = Unknown::no_fiemap, .space = {}};
    const auto pass = [&](SizeHistograms* into) {
        FileMeter meter(file.size, layout.volumes[file.volume], model, into);
        for (const Extent& extent : file.extents) meter.add(extent);
        return meter.finish();
    };
    const bool doubtful = std::ranges::any_of(
        file.extents, [](const Extent& extent) { return extent.has(Extent::unplaced | Extent::encoded); });
    return pass(doubtful && pass(nullptr).unknown != Unknown::no ? nullptr : histograms);
}

void Totals::add(const FileLayout& file, const FileMeasures& measures) {
    ++files;
    size += file.size;
    space.unwritten += measures.space.unwritten;
    space.shared += measures.space.shared;
    space.unplaced += measures.space.unplaced;
    space.past_end += measures.space.past_end;
    if (measures.unknown != Unknown::no) {
        ++unknown_files;
        return;
    }
    known_fragments += measures.count;
    if (measures.count > 1) ++fragmented_files;
    ideal += measures.ideal;
    extra += measures.extra;
    if (measures.blocks >= 2) {
        joints += measures.blocks - 1;
        breaks += measures.count - 1;
    }
}

std::optional<std::uint64_t> Totals::fragments() const {
    return files > 0 && unknown_files == files ? std::nullopt : std::optional(known_fragments);
}

std::optional<double> Totals::layout_score() const {
    return score_of(breaks, joints);
}

}  // namespace fsshare
