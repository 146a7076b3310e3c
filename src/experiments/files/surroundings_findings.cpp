#include "surroundings_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "arm_figures.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "wording.hpp"

namespace fsshare::files {
namespace {

bool has_other_files(const ArmReport& arm) {
    return arm.figures.number("volume.free_runs") &&
           (arm.workload.number("fill") > 0.0 || arm.workload.number("age") > 0.0);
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
        return std::pair(!has_other_files(cell->baseline), fragments_per_file(cell->variant));
    });
    const ArmReport& arm = worst.variant;
    const bool has_fresh_arm = !has_other_files(worst.baseline) && fragments_per_file(worst.baseline) &&
                               fragments_of(worst.baseline) != fragments_of(arm);
    findings.push_back(fmt::format(
        "On {}, the free space lies in {} of {} on average, and a new file gets {} fragment{}{}.",
        file_system_of(arm.workload),
        counted(static_cast<std::uint64_t>(arm.figures.number("volume.free_runs").value_or(0)), "run"),
        mean_free_run_text(arm), fragments_of(arm), fragments_of(arm) == "1" ? "" : "s",
        has_fresh_arm ? " instead of " + fragments_of(worst.baseline) : ""));
}

std::string about_its_lag(double stall) {
    return fmt::format(", and {}. `fsshare how-many --rate` tells how many keep up for long",
                       stall > 0 ? "was at most " + format_duration(Seconds(stall)) + " behind"
                                 : "was not behind in these short trials");
}

void add_company(std::vector<std::string>& findings, const Cells& all) {
    const Cells cells = select(all, [](const CellReport& cell) {
        return cell.variant.has("background") && cell.variant.has("latency") && rate_of(cell.variant);
    });
    if (cells.empty()) return;
    const CellReport& worst =
        **std::ranges::min_element(cells, {}, [](const CellReport* cell) { return rate_of(cell->variant); });
    const ArmReport& arm = worst.variant;
    std::optional<double> stall;
    for (const CellReport* cell : cells)
        stall = std::max(stall, cell->variant.figures.number("background.longest_stall"));
    const bool behind = std::ranges::any_of(cells, [](const CellReport* cell) {
        return std::ranges::count(cell->flags, "background_behind"_code) +
                   std::ranges::count(cell->flags, "background_idle"_code) >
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
                    !arm.has("volume") ? "" : " on " + file_system_of(arm.workload),
                    format_rate(rate_of(arm).value_or(0)), p99_of(arm), before, company_rate_text(arm),
                    stall && !behind ? about_its_lag(*stall) : ""));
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
                     return !cell.variant.has("background") ? "" : p99_text(cell).text;
                 }},
            {.title = "company MiB/s",
             .figure = [](const CellReport& cell) { return company_rate_text(cell.variant); }}};
}

}  // namespace fsshare::files
