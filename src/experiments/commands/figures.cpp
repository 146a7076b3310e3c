#include "figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/text.hpp"
#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/stats/summary.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

/// A wait is the cause only if it explains this share of the extra time.
constexpr double share_to_explain = 0.5;
constexpr std::size_t fewest_rounds_for_a_cause = 3;
/// Company that moves less is judged by its CPU time.
constexpr double least_rate_of_a_mover = (1_MiB).real();

std::string cause_of(const CellReport& cell) {
    const double extra = median(cell.variant.values) - median(cell.baseline.values);
    const bool uses_storage = cell.variant.group("usage").number(reading::read_bytes) > 0.0 ||
                              cell.variant.group("usage").number(reading::written_bytes) > 0.0;
    // Locks inside the kernel look like storage, so that needs I/O too.
    const double disk = uses_storage ? extra_wait(cell, reading::disk_wait).count() : 0;
    const double cpu = extra_wait(cell, reading::cpu_wait).count();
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
    const std::string cause = cause_of(cell);
    return cause != "unknown" ? std::optional(cause) : std::nullopt;
}

/// How many times as large one of the company's figures is in one cell's variant as in another's. Work adds
/// up over rounds, so a round in which the company stood still must not outweigh the others.
std::optional<RatioEstimate> quotient_in(const CellReport& above, const CellReport& below, const char* name) {
    const auto average = [name](const CellReport& cell) {
        const auto values = cell.variant.readings.find(name);
        return values != cell.variant.readings.end() && !values->second.empty()
                   ? mean_value(values->second, cell.rounds)
                   : std::nullopt;
    };
    const std::optional<RatioEstimate> upper = average(above);
    const std::optional<RatioEstimate> lower = average(below);
    return upper && lower ? std::optional(quotient_of(*upper, *lower)) : std::nullopt;
}

/// How many times as long the company takes for the same work.
std::optional<RatioEstimate> price_of(const CellReport& held_back, const CellReport& free) {
    const Fields company = free.variant.group("background");
    if (company.number("seconds")) return quotient_in(held_back, free, reading::company_seconds);
    return quotient_in(free, held_back,
                       company.number("bytes_per_second") > least_rate_of_a_mover ? reading::company_rate
                                                                                  : reading::company_cpus);
}

void add_price(Fields& remedy, const std::optional<RatioEstimate>& price) {
    for (const char* name : {"company_ratio", "company_low", "company_high"}) remedy.set(name, Value());
    if (!price) return;
    remedy.set("company_ratio", price->ratio);
    if (!price->interval) return;
    remedy.set("company_low", price->interval->low);
    remedy.set("company_high", price->interval->high);
}

std::string line_for(const ArmReport& arm, const Host& host) {
    Texts words = prefix_for(text_at(arm.workload, "remedy"));
    if (const std::optional<double> rate = arm.figures.number("background.limit"); rate && host.device) {
        words = {"systemd-run", "--scope"};
        for (const std::string_view device : split(host.device->name, '+')) {
            for (const char* direction : {"Read", "Write"}) {
                words.push_back("-p " + shell_word(fmt::format("IO{}BandwidthMax=/dev/{} {:.0f}", direction,
                                                               device, *rate)));
            }
        }
    }
    for (const auto& [key, variable] : {std::pair{"y", "Y="}, {"x", "X="}}) {
        if (const std::string value = text_at(arm.workload, key); value != "none")
            words.insert(words.begin(), variable + shell_word(value));
    }
    const Texts commands = commands_to_restrain(arm.workload);
    return fmt::format("{} sh -c {}", join(words, " "),
                       commands.size() == 1 ? shell_word(commands.front()) : "COMMAND");
}

}  // namespace

Figures figures() {
    const auto used = [](const char* name, Unit unit, const char* reading, const char* title) {
        return Figure{name, unit, Summing::median, reading, Presence::always, {}, usage_caption, title};
    };
    const auto of_company = [](const char* name, const char* column, const char* reading) {
        return Figure{.name = name, .reading = reading, .column = column};
    };
    static const std::vector<Figure> own{
        used("usage.cpu_wait_seconds", Unit::seconds, reading::cpu_wait, "wait for CPU"),
        used("usage.disk_wait_seconds", Unit::seconds, reading::disk_wait, "wait for disk"),
        used("usage.read_bytes", Unit::bytes, reading::read_bytes, "read"),
        used("usage.written_bytes", Unit::bytes, reading::written_bytes, "written"),
        of_company("background.seconds", "background_seconds", reading::company_seconds),
        of_company("background.bytes_per_second", "background_bytes_per_second", reading::company_rate),
        of_company("background.cpus", "background_cpus", reading::company_cpus),
        of_company("background.restarts", "background_restarts", reading::company_restarts),
        of_company("background.written_bytes", "background_written_bytes", reading::company_written),
        of_company("background.limit", "background_limit", reading::bandwidth),
        of_company("background.cgroup_version", "background_cgroup_version", reading::cgroup_version),
    };
    static const std::vector<Figure> all = joined({figures_of_every_arm(), own});
    return all;
}

Seconds extra_wait(const CellReport& cell, const char* reading) {
    return Seconds(cell.variant.group("usage").number(reading).value_or(0) -
                   cell.baseline.group("usage").number(reading).value_or(0));
}

const CellReport* without_remedy(const TableReport& table, const CellReport& cell) {
    Workload wanted = cell.variant.workload;
    wanted.set("remedy", remedy::none);
    const auto found = std::ranges::find_if(table.cells, [&wanted](const CellReport& other) {
        // Without a remedy, the limit plays no part.
        wanted.set("bandwidth", other.variant.workload.at("bandwidth"));
        return other.estimate && other.variant.workload == wanted;
    });
    return found != table.cells.end() ? &*found : nullptr;
}

void judge_cells(Report& report) {
    for (TableReport& table : report.tables) {
        for (CellReport& cell : table.cells) {
            // No wait is part of a CPU time.
            const bool has_waits = table.measure != measure::user_time;
            if (has_waits) cell.cause = cause_if_unclear(cell, report.run.scenario.threshold);
            if (cell.verdict == Verdict::slower) cell.cause = has_waits ? cause_of(cell) : "unknown";
            if (!cell.estimate || text_at(cell.variant.workload, "remedy") == remedy::none) continue;
            const CellReport* const plain = without_remedy(table, cell);
            cell.remedy = {{.name = "line", .value = line_for(cell.variant, report.run.host)}};
            add_price(cell.remedy, plain != nullptr ? price_of(cell, *plain) : std::nullopt);
        }
    }
}

}  // namespace fsshare::commands
