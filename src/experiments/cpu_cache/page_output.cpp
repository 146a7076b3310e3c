#include "fsshare/experiments/cpu_cache/page_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/render/sections.hpp"

namespace fsshare::cpu_cache {
namespace {

using doc::Align;
using doc::Tone;

constexpr std::size_t map_width = 64;
constexpr std::size_t most_map_rows = 16;
constexpr std::size_t letters = 26;

const std::string& name_of(Placement placement) {
    return placement_names().at(static_cast<std::size_t>(placement));
}

/// How many colours hold each number of pages.
std::map<std::uint64_t, std::uint64_t> histogram_of(const PageSurvey& survey) {
    std::map<std::uint64_t, std::uint64_t> colours;
    for (const std::uint64_t pages : survey.pages_by_colour) ++colours[pages];
    return colours;
}

void add_map(doc::Document& document, const PageSurvey& survey) {
    doc::Table map{.columns = {{.title = ""}, {.title = "", .align = Align::left}}, .rows = {}};
    std::vector<std::uint64_t> held(survey.pages_by_colour.size());
    const std::size_t shown = std::min(survey.page_colours.size(), map_width * most_map_rows);
    for (std::size_t page = 0; page < shown; ++page) {
        if (page % map_width == 0) {
            map.rows.push_back({{.text = exact_size(survey.page * page), .tone = Tone::faint},
                                {.text = "", .tone = Tone::letters}});
        }
        const std::uint64_t colour = survey.page_colours[page];
        map.rows.back().back().text += static_cast<char>((++held[colour] > survey.cache.ways ? 'A' : 'a') +
                                                         static_cast<int>(colour % letters));
    }
    document.emplace_back(doc::Heading{shown < survey.page_colours.size()
                                           ? fmt::format("The colours of the first {} pages", shown)
                                           : "The colour of each page"});
    document.emplace_back(std::move(map));
    document.emplace_back(
        doc::Paragraph{.text = fmt::format("A capital is a conflict: its colour's ways were already taken.{}",
                                           held.size() > letters ? " After z, the letters repeat." : ""),
                       .tone = Tone::faint,
                       .attached = true});
}

void add_histogram(doc::Document& document, const PageSurvey& survey) {
    constexpr double longest_bar = 30;
    doc::Table table{
        .columns = {{.title = "pages held"}, {.title = "colours"}, {.title = "", .align = Align::left}},
        .rows = {}};
    const auto histogram = histogram_of(survey);
    const auto most = static_cast<double>(
        std::ranges::max_element(histogram, {}, [](const auto& bar) { return bar.second; })->second);
    for (const auto& [pages, colours] : histogram) {
        const auto length =
            static_cast<std::size_t>(std::ceil(static_cast<double>(colours) / most * longest_bar));
        table.rows.push_back({{.text = fmt::to_string(pages)},
                              {.text = fmt::to_string(colours)},
                              {.text = join(std::vector<std::string>(length, "■"), ""),
                               .tone = pages > survey.cache.ways ? Tone::bad : Tone::faint}});
    }
    document.emplace_back(doc::Heading{"Colours by the pages that they hold"});
    document.emplace_back(std::move(table));
}

void add_distances(doc::Document& document, const PageSurvey& survey) {
    doc::Table table{
        .columns = {{.title = "distance"}, {.title = "by virtual address"}, {.title = "by physical address"}},
        .rows = {}};
    for (std::size_t depth = 0; depth < survey.virtual_distances.size(); ++depth) {
        table.rows.push_back({{.text = depth < survey.cache.ways ? fmt::to_string(depth + 1) : "miss"},
                              {.text = fmt::format("{:.1f}%", survey.virtual_distances[depth] * 100)},
                              {.text = fmt::format("{:.1f}%", survey.physical_distances[depth] * 100)}});
    }
    document.emplace_back(doc::Heading{"Stack distances of a random trace, simulated"});
    document.emplace_back(std::move(table));
}

std::string describe(const MissPenalty& penalty) {
    const auto [fewest, most] = std::ranges::minmax(penalty.samples, {}, &MissPenalty::Sample::conflicts);
    if (!penalty.per_miss) {
        return fmt::format(
            "All {} placements had {}, so no cost of a miss can be found. Try a size near the cache's.",
            penalty.samples.size(), counted(fewest.conflicts, "conflict"));
    }
    const std::string figures =
        fmt::format("{:.1f} ns (95%: {:.1f} to {:.1f}), over {} placements with {} to {} conflicts",
                    penalty.per_miss->count() * 1e9, penalty.interval.low * 1e9, penalty.interval.high * 1e9,
                    penalty.samples.size(), fewest.conflicts, most.conflicts);
    return penalty.interval.low > 0
               ? "A miss costs " + figures + "."
               : "Conflicts do not explain the times here: the slope is " + figures + ".";
}

std::vector<std::string> findings_of(const PageSurvey& survey) {
    const std::uint64_t avoidable = survey.conflicts - survey.fewest_conflicts;
    std::vector<std::string> findings{
        avoidable == 0
            ? "No conflict of this buffer could be avoided."
            : fmt::format(
                  "{} of its conflicts could be avoided, by huge pages or by colouring: try --pages huge.",
                  avoidable)};
    if (survey.penalty) findings.push_back(describe(*survey.penalty));
    return findings;
}

Json json_of(const MissPenalty& penalty) {
    Json json{{"miss_seconds", nullptr}, {"low", nullptr}, {"high", nullptr}, {"placements", Json::array()}};
    if (penalty.per_miss) {
        json.update({{"miss_seconds", penalty.per_miss->count()},
                     {"low", penalty.interval.low},
                     {"high", penalty.interval.high}});
    }
    for (const auto& [conflicts, access] : penalty.samples) {
        json["placements"].push_back({{"conflicts", conflicts}, {"access_seconds", access.count()}});
    }
    return json;
}

}  // namespace

doc::Document document_of(const PageSurvey& survey) {
    const Cache& cache = survey.cache;
    doc::Table summary{.columns = {{.title = "", .align = Align::left}, {.title = ""}}, .rows = {}};
    const auto row = [&summary](const char* name, std::string figure) {
        summary.rows.push_back({{.text = name}, {.text = std::move(figure), .tone = Tone::strong}});
    };
    row("contiguity", format_percent(survey.contiguity));
    row("conflicts found", fmt::to_string(survey.conflicts));
    row("least possible", fmt::to_string(survey.fewest_conflicts));
    row("expected at random", fmt::format("{:.1f}", survey.expected_conflicts));
    row("predicted miss rate", format_percent(survey.miss_rate));

    doc::Document document{
        doc::Heading{fmt::format("{} of {} pages against the level {} cache",
                                 exact_size(survey.page * survey.page_colours.size()),
                                 name_of(survey.placement), cache.level)},
        doc::Paragraph{.text = fmt::format(
                           "{} in {}, so {} of {} pages", exact_size(cache.size), counted(cache.ways, "way"),
                           counted(survey.pages_by_colour.size(), "colour"), exact_size(survey.page)),
                       .attached = true},
        summary};
    add_map(document, survey);
    add_histogram(document, survey);
    add_distances(document, survey);
    add_findings(document, findings_of(survey));
    add_warnings(document, survey.warnings);
    return document;
}

std::string json_text_of(const PageSurvey& survey) {
    const Cache& cache = survey.cache;
    Json json = new_document("fsshare-pages", 1);
    json["cache"] = {{"level", cache.level},
                     {"size", cache.size},
                     {"ways", cache.ways},
                     {"line_size", cache.line},
                     {"sets", cache.size.count / cache.ways / cache.line.count},
                     {"colours", survey.pages_by_colour.size()}};
    json.update({{"size", survey.page * survey.page_colours.size()},
                 {"page_size", survey.page},
                 {"pages", survey.page_colours.size()},
                 {"placement", name_of(survey.placement)},
                 {"histogram", Json::array()},
                 {"contiguity", survey.contiguity}});
    for (const auto& [pages, colours] : histogram_of(survey)) {
        json["histogram"].push_back({{"pages", pages}, {"colours", colours}});
    }
    json["conflicts"] = {{"found", survey.conflicts},
                         {"minimum", survey.fewest_conflicts},
                         {"expected", survey.expected_conflicts}};
    json["predicted_miss_rate"] = survey.miss_rate;
    json["stack_distances"] = {{"virtual", survey.virtual_distances},
                               {"physical", survey.physical_distances}};
    json["penalty"] = survey.penalty ? json_of(*survey.penalty) : Json();
    json["findings"] = findings_of(survey);
    json["warnings"] = survey.warnings;
    json["page_colours"] = survey.page_colours;
    return indented_json(std::move(json));
}

}  // namespace fsshare::cpu_cache
