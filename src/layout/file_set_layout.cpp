#include "fsshare/layout/file_set_layout.hpp"

#include "fsshare/layout/disk_map.hpp"
#include "fsshare/layout/fiemap.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

constexpr std::size_t max_pieces = 262'144;
// With more, even separate files would share the strip's cells, and look interleaved.
constexpr std::size_t max_files_in_strip = 12;

}  // namespace

FileSetLayout look_at(std::span<const File> files) {
    // Only fragments are taken from the meter, and they depend on neither of these.
    const Volume volume{.name = "", .type = ""};
    const DiskModel model;
    FiemapReader reader(false);
    FileSetLayout layout;
    std::vector<Piece> pieces;
    bool all_pieces = true;
    for (std::uint32_t index = 0; index < files.size(); ++index) {
        const Bytes size{static_cast<std::uint64_t>(files[index].status().st_size)};
        FileMeter meter(size, volume, model);
        const int error = reader.read(files[index].descriptor(), [&](const Extent& extent) {
            stop_if_asked();
            if (extent.logical >= size) return;
            meter.add(extent);
            all_pieces = all_pieces && pieces.size() < max_pieces;
            if (all_pieces && extent.has_address()) {
                pieces.push_back({extent.physical, std::min(extent.length, size - extent.logical), index,
                                  extent.has(Extent::encoded)});
            }
        });
        if (error != 0) return {.unknown = Unknown::no_fiemap};
        const FileMeasures measures = meter.finish();
        if (measures.doubt != Unknown::no) return {.unknown = measures.doubt};
        layout.fragments += measures.count;
    }
    if (all_pieces && !pieces.empty()) {
        put_in_disk_order(pieces);
        layout.switches = count_switches(pieces);
        if (files.size() <= max_files_in_strip) layout.strip = draw_strip(pieces);
    }
    return layout;
}

}  // namespace fsshare
