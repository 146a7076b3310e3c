#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "disk_figures.hpp"
#include "document_parts.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/layout/report/output.hpp"
#include "fsshare/render/sections.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Tone;

constexpr double longest_bar = 12;
// Three powers of two to a row keep a histogram within a few lines.
constexpr std::size_t buckets_per_row = 3;
constexpr std::size_t extents_per_part = 4096;
constexpr std::size_t extents_on_a_page = 1000;

void add_worst_files(doc::Document& document, const LayoutReport& report) {
    const std::vector<FileLayout>& files = report.layout.files;
    std::vector<std::uint32_t> shown = report.ranking;
    // So few that all fit: the user named them, and wants to see each.
    const bool all = files.size() <= report.options.top;
    for (std::uint32_t file = 0; all && file < files.size(); ++file) {
        if (report.measures_of(files[file]).fragments().value_or(0) < 2) shown.push_back(file);
    }
    shown.resize(std::min<std::size_t>(shown.size(), report.options.top));
    if (shown.empty()) return;

    doc::Table table{.columns = {{.title = "extra time"},
                                 {.title = "adds"},
                                 {.title = "fragments"},
                                 {.title = "score"},
                                 {.title = "size"},
                                 {.title = "file", .align = Align::left}},
                     .rows = {}};
    for (const std::uint32_t index : shown) {
        const FileMeasures measures = report.measures_of(files[index]);
        const bool costs = measures.extra > Seconds{};
        table.rows.push_back(
            {{.text = measures.fragments() ? cost_text(measures.extra) : "–", .tone = Tone::strong},
             {.text = costs ? fmt::format("{:.0f}%", 100 * (measures.extra / measures.ideal)) : ""},
             {.text = count_text(measures.fragments())},
             {.text = score_text(measures.layout_score())},
             {.text = rounded_size(files[index].size)},
             {.text = std::string(files[index].path)}});
        if (const std::string neighbours = neighbours_text(report, files[index]); !neighbours.empty()) {
            table.rows.push_back(
                {{}, {}, {}, {}, {}, {.text = "  next to " + neighbours, .tone = Tone::faint}});
        }
    }
    document.emplace_back(doc::Heading{all ? "Files, the worst first" : "The worst files"});
    document.emplace_back(std::move(table));
    add_remainder(document, shown.size(), report.ranking.size());
}

void add_orders(doc::Document& document, const LayoutReport& report) {
    if (report.totals.files < 2 || !report.orders.front()) return;
    constexpr std::array readers{"rsync", "tar, grep", "tar --sort=inode"};
    doc::Table table{.columns = {{.title = "order", .align = Align::left},
                                 {.title = "as in", .align = Align::left},
                                 {.title = "time"},
                                 {.title = "jumps"},
                                 {.title = "score"}},
                     .rows = {}};
    for (std::size_t index = 0; index < read_orders.size(); ++index) {
        const std::optional<OrderCost>& cost = report.orders.at(index);
        table.rows.push_back({{.text = name_of(read_orders.at(index))},
                              {.text = readers.at(index)},
                              {.text = cost ? cost_text(cost->time) : "unavailable", .tone = Tone::strong},
                              {.text = cost ? fmt::to_string(cost->jumps) : ""},
                              {.text = cost ? score_text(cost->score) : ""}});
    }
    document.emplace_back(doc::Heading{"Reading all files, by the model"});
    document.emplace_back(std::move(table));
}

void add_directories(doc::Document& document, const LayoutReport& report) {
    const bool whole = report.options.depth.has_value();
    if (report.directories.size() < 2 && !whole) return;
    const auto between_of = [whole](const DirectoryTotals* directory) {
        return whole ? directory->between_below : directory->between;
    };
    const auto totals_of = [whole](const DirectoryTotals* directory) -> const Totals& {
        return whole ? directory->below : directory->totals;
    };
    std::vector<const DirectoryTotals*> costly;
    for (const DirectoryTotals& directory : report.directories) {
        // Getting to a directory's first file costs a seek anywhere.
        if (whole || directory.totals.fragmented_files > 0 ||
            directory.between > report.options.model.seek * 1.5)
            costly.push_back(&directory);
    }
    std::ranges::stable_sort(costly, std::greater(), [&](const DirectoryTotals* directory) {
        return totals_of(directory).extra + between_of(directory);
    });

    doc::Table table{.columns = {{.title = "inside files"},
                                 {.title = "between files"},
                                 {.title = "files"},
                                 {.title = "fragmented"},
                                 {.title = "fragments"},
                                 {.title = "size"},
                                 {.title = "directory", .align = Align::left}},
                     .rows = {}};
    for (const DirectoryTotals* directory :
         std::span(costly).first(std::min<std::size_t>(costly.size(), report.options.top))) {
        const Totals& totals = totals_of(directory);
        table.rows.push_back(
            {{.text = totals.fragments() ? cost_text(totals.extra) : "–", .tone = Tone::strong},
             {.text = report.orders.front() ? cost_text(between_of(directory)) : "", .tone = Tone::strong},
             {.text = fmt::to_string(totals.files)},
             {.text = fmt::to_string(totals.fragmented_files)},
             {.text = count_text(totals.fragments())},
             {.text = rounded_sum(static_cast<double>(totals.size))},
             {.text = std::string(directory->path)}});
    }
    const std::size_t shown = table.rows.size();
    if (shown == 0) return;
    document.emplace_back(doc::Heading{
        fmt::format("The time lost in each directory, {} its subdirectories", whole ? "with" : "without")});
    document.emplace_back(std::move(table));
    add_remainder(document, shown, costly.size());
}

/// Side by side, as counts with bars.
doc::Table histogram_table(const std::vector<std::pair<std::string, const SizeHistogram*>>& histograms) {
    constexpr std::size_t rows = (SizeHistogram().buckets.size() + buckets_per_row - 1) / buckets_per_row;
    doc::Table table{.columns = {{.title = "at least"}}, .rows = {}};
    std::size_t first = rows;
    std::size_t end = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        table.rows.push_back({{.text = exact_size(SizeHistogram::start_of(row * buckets_per_row))}});
    }
    for (const auto& [title, histogram] : histograms) {
        std::array<std::uint64_t, rows> counts{};
        for (std::size_t bucket = 0; bucket < histogram->buckets.size(); ++bucket) {
            counts.at(bucket / buckets_per_row) += histogram->buckets.at(bucket).count;
        }
        table.columns.insert(table.columns.end(), {{.title = title}, {.title = "", .align = Align::left}});
        for (std::size_t row = 0; row < rows; ++row) {
            const std::uint64_t count = counts.at(row);
            const double share = static_cast<double>(count) /
                                 static_cast<double>(std::max<std::uint64_t>(1, std::ranges::max(counts)));
            const auto length = static_cast<std::size_t>(std::ceil(share * longest_bar));
            table.rows[row].push_back({.text = count > 0 ? fmt::to_string(count) : ""});
            table.rows[row].push_back(
                {.text = join(std::vector<std::string>(length, "■"), ""), .tone = Tone::faint});
            if (count > 0) {
                first = std::min(first, row);
                end = std::max(end, row + 1);
            }
        }
    }
    table.rows.resize(end);
    table.rows.erase(table.rows.begin(),
                     table.rows.begin() + static_cast<std::ptrdiff_t>(std::min(first, end)));
    return table;
}

void add_sizes(doc::Document& document, const LayoutReport& report) {
    const std::vector<Volume>& volumes = report.layout.volumes;
    std::vector<std::pair<std::string, const SizeHistogram*>> histograms{
        {"fragments", &report.histograms.fragments}, {"gaps", &report.histograms.gaps}};
    std::vector<std::string> free_space;
    for (const Volume& volume : volumes) {
        const std::string where = volumes.size() > 1 ? " on " + volume.name : "";
        if (!volume.free_space) continue;
        histograms.emplace_back("free runs" + where, &volume.free_space->histogram);
        free_space.push_back(fmt::format(
            "Free space{}: {} in {}; the largest has {}.", where, rounded_size(volume.free_space->bytes),
            counted(volume.free_space->runs, "run"), rounded_size(volume.free_space->largest)));
        if (volume.available && *volume.available < volume.free_space->bytes / 2) {
            free_space.back() += fmt::format(" Most of it is reserved, which leaves {} for new files.",
                                             rounded_size(*volume.available));
        }
    }
    if (free_space.empty()) free_space.emplace_back("Free space: unavailable.");
    doc::Table table = histogram_table(histograms);
    if (table.rows.empty()) return;
    document.emplace_back(doc::Heading{"Sizes"});
    document.emplace_back(std::move(table));
    for (std::string& line : free_space) {
        document.emplace_back(doc::Paragraph{.text = std::move(line), .attached = true});
    }
}

std::vector<doc::Text> extent_row(const Extent& extent, const Extent* previous, Bytes size) {
    std::vector<std::string> notes;
    for (const auto& [flag, name] : flag_names) {
        if (extent.has(flag)) notes.emplace_back(name);
    }
    if (extent.logical >= size) notes.emplace_back("past end of file");
    std::string gap;
    if (previous != nullptr && previous->has_address() && !previous->has(Extent::encoded) &&
        extent.has_address()) {
        const Bytes from = previous->physical_end();
        if (extent.physical > from) gap = "+" + rounded_size(extent.physical - from);
        if (extent.physical < from) gap = "-" + rounded_size(from - extent.physical);
    }
    return {{.text = fmt::to_string(extent.logical.count)},
            {.text = extent.has_address() ? fmt::to_string(extent.physical.count) : "–"},
            {.text = exact_size(extent.length)},
            {.text = gap},
            {.text = join(notes, ", ")}};
}

doc::Document extents_of(const FileLayout& file, std::size_t first, std::size_t count) {
    doc::Table table{.columns = {{.title = "logical"},
                                 {.title = "physical"},
                                 {.title = "length"},
                                 {.title = "gap"},
                                 {.title = "flags", .align = Align::left}},
                     .rows = {}};
    for (std::size_t index = first; index < std::min(file.extents.size(), first + count); ++index) {
        table.rows.push_back(
            extent_row(file.extents[index], index > 0 ? &file.extents[index - 1] : nullptr, file.size));
    }
    return {doc::Heading{fmt::format("Extents of {}{}", file.path, first > 0 ? ", continued" : "")},
            std::move(table)};
}

void add_first_extents(doc::Document& document, const LayoutReport& report) {
    std::size_t all = 0;
    for (const FileLayout& file : report.layout.files) {
        if (all < extents_on_a_page && !file.extents.empty()) {
            std::ranges::move(extents_of(file, 0, extents_on_a_page - all), std::back_inserter(document));
        }
        all += file.extents.size();
    }
    if (all <= extents_on_a_page) return;
    document.emplace_back(doc::Paragraph{
        .text = fmt::format("These are the first {} of {} extents; the other formats list all.",
                            extents_on_a_page, all),
        .tone = Tone::faint});
}

}  // namespace

doc::Document document_of(const LayoutReport& report, doc::Medium medium) {
    doc::Document document{doc::Heading{"Layout of " + describe_place(report.layout)}};
    add_answer(document, report.findings, report.warnings);
    add_remedies(document, report);
    // Where nothing could be read, there are no figures.
    if (!report.layout.volumes.empty())
        document.insert(document.end(), {summary_table({{"", &report}}), model_note(report)});
    if (medium == doc::Medium::web) add_disk_pictures(document, {{"", &report}});
    add_orders(document, report);
    add_worst_files(document, report);
    add_directories(document, report);
    add_sizes(document, report);
    if (medium != doc::Medium::web) add_maps(document, report);
    add_skipped(document, report.layout.skipped, report.options.top);
    if (medium == doc::Medium::web && report.options.extents) add_first_extents(document, report);
    return document;
}

void list_extents(const LayoutReport& report, const std::function<void(const doc::Document&)>& take) {
    for (const FileLayout& file : report.layout.files) {
        for (std::size_t first = 0; first < file.extents.size(); first += extents_per_part) {
            take(extents_of(file, first, extents_per_part));
        }
    }
}

}  // namespace fsshare
