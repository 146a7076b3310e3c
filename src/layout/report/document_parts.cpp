#include "document_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Tone;

constexpr std::size_t most_roots_named = 3;
constexpr std::size_t least_skipped_shown = 20;

std::string size_or_nothing(Bytes size) {
    return size > Bytes{0} ? rounded_size(size) : "";
}

doc::Table picture_of(const DiskMap& map) {
    doc::Table picture{.columns = {{.title = ""}, {.title = "", .align = Align::left}}, .rows = {}};
    const Bytes row_size = map.cell * map.rows.front().cells.size();
    Bytes expected = map.rows.front().start;
    for (const DiskMap::Row& row : map.rows) {
        if (row.start != expected) picture.rows.push_back({{.text = "⋮", .tone = Tone::faint}});
        picture.rows.push_back({{.text = address_text(row.start, row_size), .tone = Tone::faint},
                                {.text = row.cells, .tone = Tone::letters}});
        expected = row.start + row_size;
    }
    return picture;
}

doc::Table legend_of(const LayoutReport& report, const VolumeMap& map) {
    doc::Table legend{.columns = {{.title = ""},
                                  {.title = "fragments"},
                                  {.title = "size"},
                                  {.title = "file", .align = Align::left}},
                      .rows = {}};
    for (const std::uint32_t index : map.lettered) {
        const FileLayout& file = report.layout.files[index];
        legend.rows.push_back(
            {{.text = std::string(1, static_cast<char>('A' + legend.rows.size())), .tone = Tone::letters},
             {.text = count_text(report.measures_of(file).fragments())},
             {.text = rounded_size(file.size)},
             {.text = std::string(file.path)}});
    }
    return legend;
}

void add_mending(doc::Document& document, const Mending& mending) {
    document.emplace_back(
        doc::Paragraph{.text = mending.command, .tone = Tone::strong, .attached = true, .wraps = false});
    doc::List terms{{{.text = mending.needs, .tone = Tone::faint}}};
    for (const std::string& caution : mending.cautions)
        terms.items.push_back({.text = caution, .tone = Tone::caution});
    document.emplace_back(std::move(terms));
}

}  // namespace

std::string address_text(Bytes start, Bytes row) {
    const Bytes unit = start >= 1_GiB && row >= 16_MiB ? 1_GiB : 1_MiB;
    const int decimals = row >= unit ? 0 : 2;
    return fmt::format("{:.{}f} {}", start.real() / unit.real(), decimals, unit == 1_GiB ? "GiB" : "MiB");
}

std::string describe_place(const Layout& layout) {
    std::vector<std::string> roots = layout.roots;
    if (layout.source == "ext2fs" && !layout.volumes.empty()) roots = {layout.volumes.front().name};
    if (roots.size() > most_roots_named) roots = {roots.front(), counted(roots.size() - 1, "more path")};
    std::vector<std::string> types;
    types.reserve(layout.volumes.size());
    for (const Volume& volume : layout.volumes) types.push_back(volume.type);
    return listed(roots, "and") + (types.empty() ? "" : " · " + join(types, ", "));
}

std::string count_text(const std::optional<std::uint64_t>& count) {
    return count ? fmt::to_string(*count) : "unavailable";
}

std::string score_text(const std::optional<double>& score) {
    // Rounded down, so that only a perfect layout shows as 1.
    return score ? fmt::format("{:.4f}", std::floor(*score * 1e4 + 1e-9) / 1e4) : "–";
}

std::string cost_text(Seconds extra) {
    if (extra == Seconds{}) return "0";
    return (extra < Seconds{} ? "-" : "") + format_duration(std::chrono::abs(extra));
}

std::string neighbours_text(const LayoutReport& report, const FileLayout& file) {
    const std::string_view directory = file.path.substr(0, file.path.rfind('/') + 1);
    std::vector<std::string> parts;
    for (const Neighbour& neighbour : report.neighbours_of(file)) {
        if (neighbour.contacts * 4 < report.neighbours_of(file).front().contacts) break;
        std::string_view path = report.layout.file_at(neighbour.other).path;
        if (path.substr(0, path.rfind('/') + 1) == directory) path.remove_prefix(directory.size());
        parts.push_back(fmt::format("{} ({})", path, neighbour.contacts));
    }
    return join(parts, ", ");
}

doc::Table summary_table(const std::vector<std::pair<std::string, const LayoutReport*>>& reports) {
    doc::Table table{.columns = {{.title = "", .align = Align::left}}, .rows = {}, .attached = false};
    for (const auto& [title, report] : reports) table.columns.push_back({.title = title});
    // A row that no report has anything for is left out.
    const auto row = [&](const char* name, std::string (*figure)(const LayoutReport&)) {
        std::vector<doc::Text> texts{{.text = name}};
        bool needed = false;
        for (const auto& [title, report] : reports) {
            const std::string text = figure(*report);
            needed = needed || !text.empty();
            texts.push_back({.text = text.empty() ? "0" : text, .tone = Tone::strong});
        }
        if (needed) table.rows.push_back(std::move(texts));
    };
    using Of = const LayoutReport&;
    row("files", [](Of of) { return fmt::to_string(of.totals.files); });
    row("size", [](Of of) { return rounded_sum(static_cast<double>(of.totals.size)); });
    row("files not counted",
        [](Of of) { return of.totals.unknown_files > 0 ? fmt::to_string(of.totals.unknown_files) : ""; });
    row("fragmented files",
        [](Of of) { return of.totals.fragments() ? fmt::to_string(of.totals.fragmented_files) : "–"; });
    row("fragments", [](Of of) { return count_text(of.totals.fragments()); });
    row("layout score", [](Of of) { return score_text(of.totals.layout_score()); });
    row("switches", [](Of of) { return count_text(of.switches); });
    row("extra read time (model)",
        [](Of of) { return of.totals.fragments() ? cost_text(of.totals.extra) : "–"; });
    row("unwritten", [](Of of) { return size_or_nothing(of.totals.space.unwritten); });
    row("shared", [](Of of) { return size_or_nothing(of.totals.space.shared); });
    row("not yet placed", [](Of of) { return size_or_nothing(of.totals.space.unplaced); });
    row("past end of file", [](Of of) { return size_or_nothing(of.totals.space.past_end); });
    return table;
}

doc::Paragraph model_note(const LayoutReport& report) {
    const DiskModel& model = report.options.model;
    const bool logical =
        std::ranges::count(report.layout.volumes, Addresses::logical, &Volume::addresses) > 0;
    return {.text = fmt::format(
                "The model is a disk that seeks in {} and reads {}{}.{}", cost_text(model.seek),
                format_rate(model.per_second.real()),
                report.options.seek_was_given ? "" : "; --seek and --speed change it",
                logical ? " Addresses on btrfs are not distances, so there every gap costs a seek." : ""),
            .tone = Tone::faint,
            .attached = true};
}

void add_maps(doc::Document& document, const LayoutReport& report) {
    if (report.options.map && report.maps.empty()) {
        document.emplace_back(doc::Paragraph{.text = "There is no map, as no file has an address to draw."});
    }
    for (const VolumeMap& map : report.maps) {
        const Volume& volume = report.layout.volumes[map.volume];
        document.emplace_back(
            doc::Heading{fmt::format("Map of {}, {} to a character{}", volume.name, exact_size(map.map.cell),
                                     volume.addresses == Addresses::logical ? ", by logical address" : "")});
        document.emplace_back(picture_of(map.map));
        document.emplace_back(doc::Paragraph{
            .text = fmt::format(
                "A: mostly that file · a: mixed with others · {}: other files · {}: free or not scanned",
                map_other_files, map_nothing),
            .tone = Tone::faint,
            .attached = true});
        document.emplace_back(legend_of(report, map));
    }
}

void add_skipped(doc::Document& document, const std::vector<Skipped>& skipped, std::uint64_t top) {
    if (skipped.empty()) return;
    const std::size_t shown =
        std::min<std::size_t>(skipped.size(), std::max<std::uint64_t>(top, least_skipped_shown));
    doc::List list;
    for (const Skipped& entry : std::span(skipped).first(shown)) {
        list.items.push_back({.text = entry.path + ": " + entry.reason, .tone = Tone::caution});
    }
    document.emplace_back(doc::Heading{"Could not be read"});
    document.emplace_back(std::move(list));
    add_remainder(document, shown, skipped.size());
}

void add_remainder(doc::Document& document, std::size_t shown, std::size_t all) {
    if (shown >= all) return;
    document.emplace_back(
        doc::Paragraph{.text = fmt::format("and {} more; --top N lists more of them", all - shown),
                       .tone = Tone::faint,
                       .attached = true});
}

void add_remedies(doc::Document& document, const LayoutReport& report) {
    if (!report.remedy) return;
    document.emplace_back(doc::Heading{"How to mend them"});
    add_mending(document, *report.remedy);
}

}  // namespace fsshare
