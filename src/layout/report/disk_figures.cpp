#include "disk_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "document_parts.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

using Reports = std::vector<std::pair<std::string, const LayoutReport*>>;

/// With the stripes of a row, this bounds the size of the page.
constexpr std::uint64_t most_rows = 24;

/// The worst files of the latest report, then those of the earlier, then the largest.
std::vector<std::string_view> files_to_colour(const Reports& reports) {
    std::vector<std::string_view> paths;
    const auto add = [&paths](const Layout& layout, std::span<const std::uint32_t> files) {
        for (const std::uint32_t file : files.first(std::min(files.size(), doc::palette_size))) {
            const std::string_view path = layout.files[file].path;
            if (paths.size() < doc::palette_size && std::ranges::count(paths, path) == 0) {
                paths.push_back(path);
            }
        }
    };
    for (const auto& [title, report] : std::views::reverse(reports)) add(report->layout, report->ranking);
    const Layout& latest = reports.back().second->layout;
    std::vector<std::uint32_t> largest(latest.files.size());
    std::iota(largest.begin(), largest.end(), 0U);
    std::ranges::partial_sort(
        largest, largest.begin() + static_cast<std::ptrdiff_t>(std::min(largest.size(), doc::palette_size)),
        std::greater(), [&latest](std::uint32_t file) { return latest.files[file].size; });
    add(latest, largest);
    return paths;
}

doc::DiskPicture::Owner owner_of(const LayoutReport& report, const FileLayout& file,
                                 const std::vector<std::string_view>& coloured) {
    const std::optional<std::uint64_t> fragments = report.measures_of(file).fragments();
    const auto found = std::ranges::find(coloured, file.path);
    return {.name = fmt::format("{} · {}{}", file.path, rounded_size(file.size),
                                fragments ? ", " + counted(*fragments, "fragment") : ""),
            .colour = found != coloured.end()
                          ? std::optional(static_cast<std::size_t>(found - coloured.begin()))
                          : std::nullopt,
            .notable = fragments > 1U};
}

doc::DiskPicture picture_of(const LayoutReport& report, const Raster& raster,
                            const std::set<std::uint64_t>& rows, Bytes stripe,
                            const std::vector<std::string_view>& coloured) {
    doc::DiskPicture picture;
    std::map<std::uint32_t, std::size_t> owners;
    const Bytes row_size = stripe * raster_width;
    for (const std::uint64_t number : rows) {
        doc::DiskPicture::Row& row = picture.rows.emplace_back(
            doc::DiskPicture::Row{.title = address_text(row_size * number, row_size),
                                  .after_gap = number != *rows.begin() && !rows.contains(number - 1)});
        row.stripes.resize(raster_width);
        const auto found = raster.find(number);
        for (std::size_t place = 0; found != raster.end() && place < raster_width; ++place) {
            const std::optional<std::uint32_t>& file = found->second.at(place);
            if (!file) continue;
            const auto [owner, is_new] = owners.try_emplace(*file, owners.size());
            if (is_new) picture.owners.push_back(owner_of(report, report.layout.files[*file], coloured));
            row.stripes[place] = owner->second;
        }
    }
    return picture;
}

void add_volume(doc::Document& document, const Reports& reports, std::uint32_t index, std::uint64_t row_limit,
                const std::vector<std::string_view>& coloured) {
    std::vector<std::vector<Piece>> pieces;
    Bytes stripe{0};
    for (const auto& [title, report] : reports) {
        const std::vector<Volume>& volumes = report->layout.volumes;
        const bool drawable = index < volumes.size() && volumes[index].addresses != Addresses::per_file;
        pieces.push_back(drawable ? pieces_on(report->layout, index) : std::vector<Piece>());
        if (!pieces.back().empty()) {
            stripe =
                std::max(stripe, finest_cell(pieces.back(), volumes[index].block, raster_width, row_limit));
        }
    }
    std::vector<Raster> rasters;
    std::set<std::uint64_t> rows;
    for (const std::vector<Piece>& own : pieces) {
        for (const auto& [number, row] : rasters.emplace_back(draw_raster(own, stripe))) rows.insert(number);
    }
    for (std::size_t side = 0; !rows.empty() && side < reports.size(); ++side) {
        const auto& [title, report] = reports[side];
        if (index >= report->layout.volumes.size()) continue;
        const Volume& volume = report->layout.volumes[index];
        doc::DiskPicture picture = picture_of(*report, rasters[side], rows, stripe, coloured);
        picture.caption = fmt::format("{}{}, {} to a stripe{}", title.empty() ? "" : title + ": ",
                                      volume.name, exact_size(stripe),
                                      volume.addresses == Addresses::logical ? ", by logical address" : "");
        document.emplace_back(std::move(picture));
    }
}

}  // namespace

void add_disk_pictures(doc::Document& document, const Reports& reports) {
    std::size_t volumes = 0;
    for (const auto& [title, report] : reports) volumes = std::max(volumes, report->layout.volumes.size());
    const std::vector<std::string_view> coloured = files_to_colour(reports);
    doc::Document pictures;
    for (std::uint32_t volume = 0; volume < volumes; ++volume) {
        add_volume(pictures, reports, volume, std::max<std::uint64_t>(2, most_rows / volumes), coloured);
    }
    if (pictures.empty()) return;
    document.emplace_back(doc::Heading{"On the disk"});
    document.emplace_back(
        doc::Paragraph{.text = "Point at a piece to see its file. The worst and the largest files have "
                               "colours; of the others, the fragmented ones stand out in grey. A stripe that "
                               "several files share goes to one of them, drawn by their shares.",
                       .tone = doc::Tone::faint,
                       .attached = true});
    std::ranges::move(pictures, std::back_inserter(document));
}

}  // namespace fsshare
