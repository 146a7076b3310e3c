#include "fsshare/layout/measures.hpp"

#include <algorithm>
#include <utility>

#include "fsshare/layout/mobility.hpp"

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
        measures_.doubt = Unknown::unplaced;
        return;
    }
    if (!extent.has(Extent::encoded) || extent.has(Extent::inline_data)) {
        has_plain_data_ = true;
    } else if (measures_.doubt == Unknown::no) {
        measures_.doubt = Unknown::compressed;
    }
    if (measures_.count == 0 || starts_fragment(previous_, extent)) {
        if (measures_.count++ > 0) jump_to(extent);
        end_fragment();
    }
    measures_.blocks += units_covering(inside, volume_.block);
    fragment_ += inside;
    previous_ = extent;
}

void FileMeter::jump_to(const Extent& extent) {
    const Bytes from = previous_.physical_end();
    const bool placed = previous_.has_address() && extent.has_address();
    const Seconds cost = placed ? model_.jump(from, extent.physical, volume_.addresses) : model_.seek;
    measures_.extra += cost;
    if (cost >= model_.seek) ++measures_.seeks;
    if (!can_move(previous_) || !can_move(extent)) measures_.incurable += cost;
    if (histograms_ == nullptr || !placed || volume_.addresses == Addresses::logical) return;
    const bool forward = extent.physical > from;
    const Bytes gap = forward ? extent.physical - from : from - extent.physical;
    histograms_->gaps.add(gap);
    if (!forward) ++histograms_->backward_gaps;
}

void FileMeter::end_fragment() {
    const Bytes size = std::exchange(fragment_, Bytes{0});
    if (histograms_ != nullptr && size > Bytes{0}) histograms_->fragments.add(size);
}

FileMeasures FileMeter::finish() {
    end_fragment();
    if (!has_plain_data_) measures_.unknown = measures_.doubt;
    if (measures_.unknown != Unknown::no) {
        measures_.extra = measures_.incurable = {};
    } else if (measures_.count > 0) {
        measures_.transfer = model_.transfer(volume_.block * measures_.blocks);
        measures_.ideal = model_.seek + measures_.transfer;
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
    size += file.size.count;
    space.unwritten += measures.space.unwritten;
    space.shared += measures.space.shared;
    space.unplaced += measures.space.unplaced;
    space.past_end += measures.space.past_end;
    if (measures.unknown != Unknown::no) {
        ++unknown_files;
        return;
    }
    known_fragments += measures.count;
    seeks += measures.seeks;
    blocks += measures.blocks;
    if (measures.count > 1) ++fragmented_files;
    ideal += measures.ideal;
    transfer += measures.transfer;
    extra += measures.extra;
    if (measures.blocks >= 2) {
        joints += measures.blocks - 1;
        breaks += measures.count - 1;
    }
}

Totals& Totals::operator+=(const Totals& other) {
    for (const auto count :
         {&Totals::files, &Totals::fragmented_files, &Totals::unknown_files, &Totals::known_fragments,
          &Totals::seeks, &Totals::blocks, &Totals::joints, &Totals::breaks})
        this->*count += other.*count;
    for (const auto part :
         {&SpecialSpace::unwritten, &SpecialSpace::shared, &SpecialSpace::unplaced, &SpecialSpace::past_end})
        space.*part += other.space.*part;
    size += other.size;
    ideal += other.ideal;
    transfer += other.transfer;
    extra += other.extra;
    return *this;
}

std::optional<std::uint64_t> Totals::fragments() const {
    return files > 0 && unknown_files == files ? std::nullopt : std::optional(known_fragments);
}

std::optional<double> Totals::layout_score() const {
    return score_of(breaks, joints);
}

}  // namespace fsshare
