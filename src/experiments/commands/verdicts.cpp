#include "verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fsshare/base/units.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

// docs/real-programs.md states these.
/// A wait is the cause only if it explains this share of the extra time.
constexpr double share_to_explain = 0.5;
constexpr std::size_t fewest_rounds_for_a_cause = 3;
constexpr double longest_fixed_time = 1.25;
constexpr double least_effect_of_idle_company = 1.5;
constexpr double least_overlap_of_work = 0.5;

/// A way to tell how much a command has done.
struct SortOfWork {
    std::array<const char*, 2> readings;
    /// Less says nothing.
    double least;
    /// A fall by this factor in every round counts without an interval.
    double clear_fall;
    const char* words;
};

constexpr auto sorts_of_work = std::to_array<SortOfWork>({
    {{reading::moved_bytes}, (1_MiB).real(), 1.1, "moved {}× as many bytes"},
    {{reading::calls}, 200, 1.1, "made {}× as many calls"},
    {{fsshare::reading::user_seconds, fsshare::reading::system_seconds},
     0.02,
     1.25,
     "used {}× as much CPU time"},
    // A client sleeps once for each answer of its server, and calls on sockets are not counted.
    {{fsshare::reading::voluntary_switches}, 50, 1.15, "waited for {}× as many answers"},
});

double typical_work(const ArmReport& arm, const SortOfWork& sort) {
    double sum = 0;
    for (const char* name : sort.readings)
        sum += name != nullptr ? arm.group("usage").number(name).value_or(0) : 0;
    return sum;
}

std::vector<double> work_by_round(const ArmReport& arm, const SortOfWork& sort) {
    std::vector<double> sums(arm.values.size());
    for (const char* name : sort.readings) {
        if (name == nullptr) continue;
        const std::vector<double>& own = arm.readings.at(name);
        std::ranges::transform(own, sums, sums.begin(), std::plus());
    }
    return sums;
}

/// One that moves much is judged by that and its CPU time: how often it sleeps depends on its readahead.
bool says_much(const CellReport& cell, const SortOfWork& sort) {
    const bool is_sleeping = &sort == &sorts_of_work.back();
    return typical_work(cell.baseline, sort) >= sort.least &&
           !(is_sleeping && cell.baseline.figures.number("usage.moved_bytes") >= (4_MiB).real());
}

/// By how much its work has surely fallen; 1 if it has not.
double fall_of_work(const CellReport& cell) {
    double fall = 1;
    for (const SortOfWork& sort : sorts_of_work) {
        if (!cell.baseline.figures.number("usage.calls") || !says_much(cell, sort)) continue;
        const std::vector<double> before = work_by_round(cell.baseline, sort);
        const std::vector<double> after = work_by_round(cell.variant, sort);
        const std::optional<RatioEstimate> own = paired_ratio(after, before, cell.rounds);
        const bool is_clear = std::ranges::equal(
            before, after, [&sort](double one, double other) { return one > other * sort.clear_fall; });
        if (is_clear || (own && judge(*own, sort.clear_fall - 1) == Verdict::slower))
            fall = std::max(fall, own ? own->ratio : sort.clear_fall);
    }
    return fall;
}

std::string cause_of(const CellReport& cell, double more_work) {
    const double extra = median(cell.variant.values) * more_work - median(cell.baseline.values);
    const bool uses_storage = cell.variant.group("usage").number(reading::read_bytes) > 0.0 ||
                              cell.variant.group("usage").number(reading::written_bytes) > 0.0;
    // Locks inside the kernel look like storage, so that needs I/O too.
    const double disk = uses_storage ? extra_wait(cell, reading::disk_wait, more_work).count() : 0;
    const double cpu = extra_wait(cell, reading::cpu_wait, more_work).count();
    if (extra <= 0 || std::max(disk, cpu) < extra * share_to_explain) return "unknown";
    return disk > cpu ? "disk" : "cpu";
}

/// One disturbed round among few makes a cell unclear, but its waits are evidence of their own.
std::optional<std::string> cause_if_unclear(const CellReport& cell, double threshold) {
    const auto is_slower = [threshold](double variant, double baseline) {
        return variant > baseline * (1 + threshold);
    };
    if (cell.verdict != Verdict::inconclusive || cell.variant.values.size() < fewest_rounds_for_a_cause ||
        !std::ranges::equal(cell.variant.values, cell.baseline.values, is_slower))
        return std::nullopt;
    const std::string cause = cause_of(cell, 1);
    return cause != "unknown" ? std::optional(cause) : std::nullopt;
}

void withhold_verdict(CellReport& cell, const char* code) {
    cell.flags.emplace_back(code);
    cell.verdict = Verdict::inconclusive;
    cell.samples_to_settle.reset();
}

void check_company(CellReport& cell) {
    const Fields& figures = cell.variant.figures;
    const bool is_all_clear = cell.verdict != Verdict::slower;
    const auto leaves_dir = [](const ArmReport& arm) {
        return arm.figures.number("usage.volume_moved_bytes") == 0.0 &&
               arm.figures.number("usage.moved_bytes");
    };
    const bool was_cached = std::ranges::count(cell.weighty_flags, "company_restarted"_code) > 0 &&
                            figures.number("background.idle");
    if (figures.number("background.idle") >= 0.5 &&
        (is_all_clear || estimate_of(cell).ratio < least_effect_of_idle_company)) {
        withhold_verdict(cell, "company_idle"_code);
    } else if (is_all_clear && !starts_together(cell.baseline.workload) && cell.remedy.empty() &&
               (was_cached || figures.number("usage.overlap_of_work").value_or(1) < least_overlap_of_work)) {
        withhold_verdict(cell, "company_unsteady"_code);
    } else if (leaves_dir(cell.baseline) && leaves_dir(cell.variant)) {
        withhold_verdict(cell, "dir_unused"_code);
    }
}

/// The cells that compare the first command's own figures in the same trials.
std::vector<CellReport*> figures_beside(Report& report, const TableReport& table, const CellReport& cell) {
    std::vector<CellReport*> cells;
    for (TableReport& other : report.tables) {
        for (CellReport& own : other.cells) {
            if (other.measure == table.measure && !own.compared.is_time() && !own.variant.values.empty() &&
                own.baseline.workload == cell.baseline.workload &&
                own.variant.workload == cell.variant.workload)
                cells.push_back(&own);
        }
    }
    return cells;
}

void judge_time(CellReport& cell, const std::vector<CellReport*>& figures, double threshold) {
    const double ratio = estimate_of(cell).ratio;
    const CellReport* const rate =
        !figures.empty() && figures.front()->compared.better == Better::higher ? figures.front() : nullptr;
    double fall = fall_of_work(cell);
    if (rate != nullptr && rate->verdict == Verdict::slower) fall = estimate_of(*rate).ratio / ratio;
    // A rate that falls to 0 has no ratio.
    if (rate != nullptr && !rate->estimate && mean(rate->variant.values) < mean(rate->baseline.values) / 2)
        fall = std::max(fall, 2.0);
    const bool is_fixed = fall > 1 + threshold && ratio < longest_fixed_time &&
                          ratio > 1 / longest_fixed_time && fall > 1 / ratio;
    cell.cause = cause_if_unclear(cell, threshold);
    if (is_fixed || cell.verdict == Verdict::slower) cell.cause = cause_of(cell, is_fixed ? fall : 1);
    if (is_fixed) {
        withhold_verdict(cell, "fixed_time"_code);
    } else if (rate != nullptr && rate->verdict == Verdict::inconclusive && cell.verdict == Verdict::same) {
        // Its time may be fixed, so it gives no all-clear that its own figure does not.
        cell.verdict = Verdict::inconclusive;
    }
    for (CellReport* figure : figures) {
        if (figure->verdict == Verdict::slower) figure->cause = cell.cause.value_or("unknown");
    }
}

}  // namespace

std::vector<const char*> readings_of_work() {
    std::vector<const char*> names;
    for (const SortOfWork& sort : sorts_of_work)
        std::ranges::copy_if(sort.readings, std::back_inserter(names), std::identity());
    return names;
}

void judge_cells(Report& report) {
    for (TableReport& table : report.tables) {
        for (CellReport& cell : table.cells) {
            if (cell.estimate) check_company(cell);
        }
    }
    for (TableReport& table : report.tables) {
        for (CellReport& cell : table.cells) {
            if (!cell.estimate || !cell.compared.is_time() || !instead_of_a_verdict(cell).empty()) continue;
            // No wait is part of a CPU time.
            if (table.measure != measure::user_time) {
                judge_time(cell, figures_beside(report, table, cell), report.run.scenario.threshold);
            } else if (cell.verdict == Verdict::slower) {
                cell.cause = "unknown";
            }
        }
    }
}

Seconds extra_wait(const CellReport& cell, const char* reading, double more_work) {
    return Seconds(cell.variant.group("usage").number(reading).value_or(0) * more_work -
                   cell.baseline.group("usage").number(reading).value_or(0));
}

bool is_flagged(const CellReport& cell, std::string_view code) {
    return std::ranges::count(cell.flags, code) > 0;
}

std::string fall_of_work_in(const CellReport& cell) {
    for (const SortOfWork& sort : sorts_of_work) {
        const double share =
            says_much(cell, sort) ? typical_work(cell.variant, sort) / typical_work(cell.baseline, sort) : 1;
        if (share * sort.clear_fall < 1) return fmt::format(fmt::runtime(sort.words), format_ratio(share));
    }
    return "";
}

}  // namespace fsshare::commands
