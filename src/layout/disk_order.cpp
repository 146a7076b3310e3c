#include "fsshare/layout/disk_order.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <tuple>

#include "fsshare/layout/reserve.hpp"

namespace fsshare {
namespace {

/// Allocators leave small gaps between the files that they interleave; files farther apart are strangers.
constexpr Bytes neighbourhood = 1_MiB;

/// One number, as comparing two takes a branch.
__extension__ unsigned __int128 key_of(const Piece& piece) {
    return (static_cast<unsigned __int128>(piece.start.count) << 64U) | piece.file;
}

void add_pieces(std::vector<Piece>& pieces, const Layout& layout, std::uint32_t volume, std::size_t first,
                std::size_t end) {
    for (auto index = static_cast<std::uint32_t>(first); index < end; ++index) {
        const FileLayout& file = layout.file_at(index);
        if (file.volume != volume) continue;
        for (const Extent& extent : file.extents) {
            if (extent.has_address())
                pieces.push_back({extent.physical, extent.length, index, extent.has(Extent::encoded)});
        }
    }
    put_in_disk_order(pieces);
}

}  // namespace

void put_in_disk_order(std::vector<Piece>& pieces) {
    // Pieces come in long, nearly sorted runs, which drive std::sort into its slow heap sort.
    boost::sort::pdqsort_branchless(pieces.begin(), pieces.end(),
                                    [](const Piece& a, const Piece& b) { return key_of(a) < key_of(b); });
    for (std::size_t index = 1; index < pieces.size(); ++index) {
        Piece& before = pieces[index - 1];
        if (before.encoded && pieces[index].start > before.start) {
            before.length = std::min(before.length, pieces[index].start - before.start);
        }
    }
}

std::vector<Piece> pieces_on(const Layout& layout, std::uint32_t volume) {
    std::size_t count = 0;
    for (const FileLayout& file : layout.files) count += file.volume == volume ? file.extents.size() : 0;
    std::vector<Piece> pieces;
    reserve_to_fill(pieces, count);
    add_pieces(pieces, layout, volume, 0, layout.files.size());
    return pieces;
}

void add_surroundings(std::vector<Piece>& pieces, const Layout& layout, std::uint32_t volume) {
    if (!layout.surroundings.empty()) {
        add_pieces(pieces, layout, volume, layout.files.size(),
                   layout.files.size() + layout.surroundings.size());
    }
}

std::uint64_t count_switches(std::span<const Piece> pieces) {
    std::uint64_t switches = 0;
    for (std::size_t index = 1; index < pieces.size(); ++index) {
        if (pieces[index].file != pieces[index - 1].file) ++switches;
    }
    return switches;
}

std::vector<Neighbour> find_neighbours(std::span<const Piece> pieces, const std::vector<bool>& wanted,
                                       std::size_t most_each) {
    if (std::ranges::find(wanted, true) == wanted.end()) return {};
    std::vector<std::pair<std::uint32_t, std::uint32_t>> contacts;
    for (std::size_t index = 1; index < pieces.size(); ++index) {
        const Piece& before = pieces[index - 1];
        const Piece& after = pieces[index];
        // Files that share blocks are copies, and in nobody's way.
        if (before.file == after.file || after.start < before.end() ||
            after.start > before.end() + neighbourhood) {
            continue;
        }
        if (wanted[before.file]) contacts.emplace_back(before.file, after.file);
        if (wanted[after.file]) contacts.emplace_back(after.file, before.file);
    }
    std::ranges::sort(contacts);

    std::vector<Neighbour> main;
    std::vector<Neighbour> all;
    for (std::size_t index = 0; index < contacts.size(); ++index) {
        const auto [file, other] = contacts[index];
        if (all.empty() || all.back().other != other) all.push_back({.file = file, .other = other});
        ++all.back().contacts;
        if (index + 1 < contacts.size() && contacts[index + 1].first == file) continue;
        std::ranges::sort(all, [](const Neighbour& a, const Neighbour& b) {
            return std::tie(b.contacts, a.other) < std::tie(a.contacts, b.other);
        });
        all.resize(std::min(all.size(), most_each));
        main.insert(main.end(), all.begin(), all.end());
        all.clear();
    }
    return main;
}

}  // namespace fsshare
