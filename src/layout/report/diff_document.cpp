#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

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

/// Those that became dearer come first, then those that became cheaper, each by how much.
std::vector<const FileChange*> most_notable(const LayoutDiff& diff) {
    std::vector<std::tuple<bool, Seconds, const FileChange*>> ranked;
    ranked.reserve(diff.changes.size());
    for (const FileChange& change : diff.changes) {
        const Seconds cost = diff.added_cost(change);
        ranked.emplace_back(cost <= Seconds{}, -std::chrono::abs(cost), &change);
    }
    const std::size_t count = std::min<std::size_t>(ranked.size(), diff.after.options.top);
    std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(count));
    std::vector<const FileChange*> changes;
    changes.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        changes.push_back(std::get<const FileChange*>(ranked[index]));
    }
    return changes;
}

std::string tally_of(const LayoutDiff& diff) {
    std::map<std::string_view, std::size_t> counts;
    for (const FileChange& change : diff.changes) ++counts[change.name()];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts) {
        parts.push_back(
            fmt::format("{} {}", parts.empty() ? counted(count, "file") : fmt::to_string(count), name));
    }
    return parts.empty() ? "No file's layout changed" : listed(parts, "and");
}

std::optional<std::string> time_to_read_all(const LayoutDiff& diff) {
    const std::optional<OrderCost>& before = diff.before.orders.front();
    const std::optional<OrderCost>& after = diff.after.orders.front();
    if (!before || !after || before->time == Seconds{} || after->time == Seconds{}) return std::nullopt;
    const std::string then = format_duration(before->time);
    const std::string now = format_duration(after->time);
    const std::string data_then = rounded_sum(static_cast<double>(diff.before.totals.size));
    const std::string data_now = rounded_sum(static_cast<double>(diff.after.totals.size));
    return fmt::format(
        "By the model, reading everything by name {}{}.",
        now == then ? "still takes " + now : fmt::format("now takes {} instead of {}", now, then),
        data_now == data_then ? "" : fmt::format(", for {} instead of {}", data_now, data_then));
}

void add_changes(doc::Document& document, const LayoutDiff& diff) {
    if (diff.changes.empty()) return;
    document.emplace_back(doc::Heading{"The files that changed"});
    doc::Table table{.columns = {{.title = "extra time"},
                                 {.title = "change", .align = Align::left},
                                 {.title = "fragments"},
                                 {.title = "size"},
                                 {.title = "file", .align = Align::left}},
                     .rows = {}};
    const std::vector<const FileChange*> shown = most_notable(diff);
    for (const FileChange* change : shown) {
        const Seconds cost = diff.added_cost(*change);
        const FileLayout& latest = change->latest();
        table.rows.push_back(
            {{.text = (cost > Seconds{} ? "+" : "") + cost_text(cost),
              .tone = cost > Seconds{} ? Tone::bad : Tone::plain},
             {.text = change->name()},
             {.text = (change->before != nullptr ? count_text(diff.fragments_before(*change)) : "–") + " → " +
                      (change->after != nullptr ? count_text(diff.fragments_after(*change)) : "–")},
             {.text = rounded_size(latest.size)},
             {.text = std::string(change->path())}});
        if (const std::string neighbours =
                change->after != nullptr ? neighbours_text(diff.after, latest) : "";
            !neighbours.empty()) {
            table.rows.push_back({{}, {}, {}, {}, {.text = "  next to " + neighbours, .tone = Tone::faint}});
        }
    }
    document.emplace_back(std::move(table));
    add_remainder(document, shown.size(), diff.changes.size());
}

}  // namespace

void add_pictures(doc::Document& document, const LayoutDiff& diff) {
    add_disk_pictures(document, {{"Before", &diff.before}, {"After", &diff.after}});
}

doc::Document document_of(const LayoutDiff& diff, doc::Medium medium) {
    const std::string before = describe_place(diff.before.layout);
    const std::string after = describe_place(diff.after.layout);
    doc::Document document{doc::Heading{
        before == after ? "Changes in " + after : fmt::format("Changes from {} to {}", before, after)}};
    std::vector<std::string> findings = diff.after.findings;
    findings.insert(findings.begin(), tally_of(diff) + (findings.empty() ? "." : ". As it is now:"));
    if (const std::optional<std::string> time = time_to_read_all(diff))
        findings.insert(findings.begin(), *time);
    add_answer(document, findings, diff.warnings());
    add_remedies(document, diff.after);
    document.insert(document.end(), {summary_table({{"before", &diff.before}, {"after", &diff.after}}),
                                     model_note(diff.after)});
    add_changes(document, diff);
    if (medium == doc::Medium::web) {
        add_pictures(document, diff);
    } else {
        add_maps(document, diff.after);
    }
    add_skipped(document, diff.skipped(), diff.after.options.top);
    return document;
}

}  // namespace fsshare
