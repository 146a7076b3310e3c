#include "surroundings_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

bool has_other_files(const ArmReport& arm) {
    return arm.volume.number("free_runs") &&
           (arm.workload.number("fill") > 0.0 || arm.workload.number("age") > 0.0);
}

std::string free_runs_text(const ArmReport& arm) {
    const std::optional<double> runs = arm.volume.number("free_runs");
    return runs ? format_count(*runs) : "–";
}

std::string size_text(const std::optional<double>& bytes) {
    return bytes ? rounded_sum(*bytes) : "";
}

std::optional<double> mean_free_run(const ArmReport& arm) {
    const std::optional<double> runs = arm.volume.number("free_runs");
    return runs > 0.0 ? std::optional(arm.volume.number("free_bytes").value_or(0) / runs.value_or(1))
                      : std::nullopt;
}

/// `7.9 of 8`, in MiB/s.
std::string company_rate_text(const ArmReport& arm) {
    const auto bare = [](double rate) { return std::string(split(format_rate(rate), ' ').front()); };
    const std::optional<double> achieved = arm.background.number("bytes_per_second");
    const std::optional<double> asked = arm.background.number("asked_bytes_per_second");
    if (!achieved) return "";
    return bare(*achieved) + (asked ? " of " + bare(*asked) : "");
}

Cells measured_cells(const Report& report) {
    Cells cells;
    for (const TableReport& table : report.tables) {
        std::ranges::copy(
            select(cells_of(table), [](const CellReport& cell) { return cell.estimate && !cell.control; }),
            std::back_inserter(cells));
    }
    return cells;
}

void add_free_space(std::vector<std::string>& findings, const Cells& all) {
    const Cells aged = select(all, [](const CellReport& cell) { return has_other_files(cell.variant); });
    if (aged.empty()) return;
    const CellReport& worst = **std::ranges::max_element(aged, {}, [](const CellReport* cell) {
        return std::pair(!has_other_files(cell->baseline), cell->variant.layout.fragments_per_file);
    });
    const ArmReport& arm = worst.variant;
    const bool has_fresh_arm = !has_other_files(worst.baseline) && worst.baseline.layout.fragments_per_file &&
                               fragments_of(worst.baseline) != fragments_of(arm);
    findings.push_back(
        fmt::format("On {}, the free space lies in {} of {} on average, and a new file gets {} fragment{}{}.",
                    file_system_of(arm.workload),
                    counted(static_cast<std::uint64_t>(arm.volume.number("free_runs").value_or(0)), "run"),
                    size_text(mean_free_run(arm)), fragments_of(arm), fragments_of(arm) == "1" ? "" : "s",
                    has_fresh_arm ? " instead of " + fragments_of(worst.baseline) : ""));
}

void add_company(std::vector<std::string>& findings, const Cells& all) {
    const Cells cells = select(all, [](const CellReport& cell) {
        return !cell.variant.background.empty() && cell.variant.latency && cell.variant.bytes_per_second;
    });
    if (cells.empty()) return;
    const CellReport& worst = **std::ranges::min_element(
        cells, {}, [](const CellReport* cell) { return cell->variant.bytes_per_second; });
    const ArmReport& arm = worst.variant;
    const bool paced = std::ranges::all_of(cells, [](const CellReport* cell) {
        return cell->variant.background.number("asked_bytes_per_second").has_value();
    });
    const bool behind = std::ranges::any_of(cells, [](const CellReport* cell) {
        return std::ranges::count(cell->flags, "background_behind") +
                   std::ranges::count(cell->flags, "background_idle") >
               0;
    });
    const std::string other_company = company_of(worst.baseline.workload);
    const std::string before = other_company == company_of(arm.workload)
                                   ? ""
                                   : fmt::format(", against {} {}", p99_of(worst.baseline), other_company);
    findings.push_back(
        fmt::format("{} {}{}, the work gets {}, and 1 call in 100 takes {} or longer{}. The "
                    "company moves {} MiB/s{}.",
                    cells.size() > 1 ? "At worst," : "When it runs", company_of(arm.workload),
                    arm.volume.empty() ? "" : " on " + file_system_of(arm.workload),
                    format_rate(arm.bytes_per_second.value_or(0)), p99_of(arm), before,
                    company_rate_text(arm), paced && !behind ? ", and never falls behind" : ""));
}

}  // namespace

std::vector<std::string> surroundings_findings(const Report& report) {
    std::vector<std::string> findings;
    const Cells cells = measured_cells(report);
    add_free_space(findings, cells);
    add_company(findings, cells);
    return findings;
}

std::vector<ExtraColumn> surroundings_columns() {
    return {{.title = "free runs",
             .figure = [](const CellReport& cell) -> std::string {
                 if (!has_other_files(cell.baseline) && !has_other_files(cell.variant)) return "";
                 const std::string before = free_runs_text(cell.baseline);
                 const std::string after = free_runs_text(cell.variant);
                 return before == after ? after : before + " → " + after;
             }},
            {.title = "p99",
             .figure =
                 [](const CellReport& cell) {
                     return cell.variant.background.empty() ? "" : p99_text(cell).text;
                 }},
            {.title = "company MiB/s",
             .figure = [](const CellReport& cell) { return company_rate_text(cell.variant); }}};
}

void add_surroundings(doc::Document& document, const TableReport& table) {
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.insert(rows.columns.end(), {{.title = "arm", .align = doc::Align::left},
                                             {.title = "type", .align = doc::Align::left},
                                             {.title = "size"},
                                             {.title = "used"},
                                             {.title = "readahead", .fit = doc::Fit::drop},
                                             {.title = "free runs"},
                                             {.title = "mean run"},
                                             {.title = "largest", .fit = doc::Fit::drop},
                                             {.title = "company MiB/s"}});
    for (const CellReport& cell : table.cells) {
        const auto [baseline, variant] = arm_titles(table.keys, cell);
        std::vector<doc::Text> start = parameter_texts(cell.parameters);
        for (const auto& [title, arm] : {std::pair{baseline, &cell.baseline}, {variant, &cell.variant}}) {
            const Fields& volume = arm->volume;
            if (volume.empty() && arm->background.empty()) continue;
            std::vector<doc::Text>& row = rows.rows.emplace_back(std::exchange(start, {}));
            row.resize(parameters);
            for (const std::string& text :
                 {title, text_at(volume, "type"), size_text(volume.number("size")),
                  volume.empty() ? "" : fmt::format("{:.0f}%", volume.number("used").value_or(0) * 100),
                  size_text(volume.number("readahead")), volume.empty() ? "" : free_runs_text(*arm),
                  size_text(mean_free_run(*arm)), size_text(volume.number("largest_free_run")),
                  company_rate_text(*arm)})
                row.push_back({.text = text});
        }
    }
    if (rows.rows.empty()) return;
    document.emplace_back(caption_of("The surroundings of the test files"));
    document.emplace_back(std::move(rows));
}

}  // namespace fsshare::files
