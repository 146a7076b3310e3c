#include <fmt/format.h>

#include <algorithm>

#include "fsshare/advise/output.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Tone;

std::string sizes_of(const Workload& workload) {
    return fmt::format("{} files of {}", text_at(workload, "files"), text_at(workload, "file_size"));
}

std::string describe(const FittedModel& model) {
    const auto time = [](double seconds) { return seconds > 0 ? format_duration(Seconds(seconds)) : "0"; };
    const std::string cost =
        model.switches_cost()
            ? fmt::format("a switch between files costs {} ({} – {})", time(model.switch_time.count()),
                          time(model.switch_interval.low), time(model.switch_interval.high))
            : "a switch between files has no measurable cost";
    return fmt::format("It streams {}, and {}. That model is within {} of every read in its fit.",
                       format_rate(model.bytes_per_second), cost, format_percent(model.largest_error));
}

std::string describe_block(const Advice& advice) {
    const std::string bearable = format_percent(bearable_cost);
    if (advice.blocks.empty()) return "No block size could be measured.";
    if (!advice.smallest_read_block) {
        return fmt::format("Interleaved reading costs more than {} even in blocks of {}, the largest tried.",
                           bearable, exact_size(advice.blocks.back().block));
    }
    const BlockCost& cost = *std::ranges::find(advice.blocks, *advice.smallest_read_block, &BlockCost::block);
    const auto& estimate = cost.cell.estimate;
    const bool sure = estimate && estimate->interval && estimate->interval->high <= 1 + bearable_cost;
    return fmt::format("Interleaved reading costs at most {} from blocks of {} on{}{}.", bearable,
                       exact_size(cost.block), &cost == &advice.blocks.front() ? ", the smallest tried" : "",
                       sure ? "" : ", though its interval reaches beyond that");
}

doc::Plots plot_of(const Advice& advice) {
    doc::Plot plot{.title = "",
                   .x = {.title = "read block", .logarithmic = true},
                   .y = {.logarithmic = true,
                         .format = [](double ratio) { return fmt::format("{:g}×", ratio); },
                         .reference = 1},
                   .series = {{.name = "measured", .joined = false}, {.name = "model"}}};
    for (const auto& [block, cell, modelled] : advice.blocks) {
        if (!cell.estimate) continue;
        plot.x.ticks.push_back({.value = block.real(), .label = exact_size(block)});
        doc::Point& point = plot.series.front().points.emplace_back(
            doc::Point{.x = block.real(),
                       .y = cell.estimate->ratio,
                       .tip = exact_size(block) + ": " + ratio_and_verdict(cell).text});
        if (cell.estimate->interval) {
            point.interval = {cell.estimate->interval->low, cell.estimate->interval->high};
        }
        if (modelled) plot.series.back().points.push_back({.x = block.real(), .y = *modelled});
    }
    return {.caption = "Slowdown against block size, with 95% intervals", .plots = {plot}};
}

void add_disk(doc::Document& document, const Advice& advice, doc::Medium medium) {
    document.emplace_back(doc::Heading{"The disk"});
    doc::List facts{{{.text = advice.model ? describe(*advice.model) : "No model fits these reads."},
                     {.text = describe_block(advice)}}};
    if (advice.model) {
        facts.items.push_back(
            {.text = fmt::format("To judge fragments by this model: `fsshare layout {} {}`",
                                 shell_word(advice.host.directory), layout_options_for(*advice.model))});
    }
    document.emplace_back(std::move(facts));
    if (advice.blocks.empty()) return;

    doc::Table table{.columns = {{.title = "block"},
                                 {.title = "file"},
                                 {.title = "slowdown", .align = Align::left},
                                 {.title = "95%", .align = Align::left},
                                 {.title = "model"},
                                 {.title = "MiB/s"},
                                 {.title = "", .align = Align::left}},
                     .rows = {}};
    for (const auto& [block, cell, modelled] : advice.blocks) {
        table.rows.push_back({{.text = exact_size(block)},
                              {.text = text_at(cell.variant.workload, "file_size")},
                              ratio_and_verdict(cell),
                              interval_text(cell),
                              {.text = modelled ? format_ratio(*modelled) + "×" : ""},
                              {.text = bare_rate(cell.variant)},
                              flags_text(cell)});
    }
    if (medium == doc::Medium::web) document.emplace_back(plot_of(advice));
    document.emplace_back(
        doc::Paragraph{.text = fmt::format("Reading {} files interleaved instead of separately",
                                           text_at(advice.blocks.front().cell.variant.workload, "files")),
                       .tone = Tone::faint});
    document.emplace_back(std::move(table));
}

void add_remedies(doc::Document& document, const Advice& advice, bool for_writers) {
    doc::Table table{.columns = {{.title = "remedy", .align = Align::left},
                                 {.title = "of", .align = Align::left},
                                 {.title = "time with ÷ without", .align = Align::left},
                                 {.title = "95%", .align = Align::left},
                                 {.title = "frag/file", .fit = doc::Fit::drop}},
                     .rows = {}};
    std::vector<std::string> lacking;
    const Workload* baseline = nullptr;
    for (const Remedy& remedy : advice.remedies) {
        if (remedy.for_writers != for_writers) continue;
        const CellReport& cell = remedy.cell;
        baseline = &cell.baseline.workload;
        if (!cell.estimate) {
            const std::string line =
                fmt::format("Not measured, {}: {}.", remedy.name, cell.reason.value_or(""));
            if (std::ranges::count(lacking, line) == 0) lacking.push_back(line);
            continue;
        }
        table.rows.push_back({{.text = remedy.name + " = " + text_at(cell.variant.workload, remedy.name)},
                              {.text = for_writers ? remedy.measure : ""},
                              ratio_and_verdict(cell),
                              interval_text(cell),
                              for_writers ? fragments_text(cell) : doc::Text{}});
        table.rows.push_back({{}, {}, flags_text(cell)});
    }
    if (baseline == nullptr) return;
    document.emplace_back(doc::Heading{for_writers ? "Remedies for writers" : "Remedies for readers"});
    const std::string how = for_writers
                                ? fmt::format(", direct = {}, sync = {}, then read separately",
                                              text_at(*baseline, "direct"), text_at(*baseline, "sync"))
                                : "";
    document.emplace_back(
        doc::Paragraph{.text = fmt::format("Against {} interleaved by {}{}", sizes_of(*baseline),
                                           text_at(*baseline, "block_size"), how),
                       .tone = Tone::faint,
                       .attached = true});
    document.emplace_back(std::move(table));
    for (std::string& line : lacking) {
        document.emplace_back(doc::Paragraph{.text = std::move(line), .tone = Tone::faint, .attached = true});
    }
}

}  // namespace

doc::Document document_of(const Advice& advice, doc::Medium medium) {
    std::vector<std::string> where = describe_storage(advice.host);
    if (const Fields volume =
            advice.blocks.empty() ? Fields() : advice.blocks.front().cell.variant.group("volume");
        !volume.empty()) {
        where = {fmt::format("a new {} in an image there", to_text(volume.at("type"))),
                 "readahead " + rounded_sum(volume.number("readahead").value_or(0))};
    }
    where.insert(where.begin(), "Advice for " + advice.host.directory);
    doc::Document document{doc::Heading{join(where, " · ")}};
    if (const std::string words = few_words_on(advice.disk_cache); !words.empty())
        document.emplace_back(caption_of(words, true));
    add_findings(document, advice.findings, "What to do");
    document.emplace_back(doc::Paragraph{
        .text = "`fsshare how-many` finds how many readers and writers at once are best here."});
    add_disk(document, advice, medium);
    add_remedies(document, advice, false);
    add_remedies(document, advice, true);
    add_warnings(document, advice.warnings);
    return document;
}

}  // namespace fsshare
