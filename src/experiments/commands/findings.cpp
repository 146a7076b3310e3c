#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "figures.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/report/ranking.hpp"
#include "readings.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

std::string names_of(const Texts& commands, const Workload& workload) {
    if (commands.size() > 2) return counted(commands.size(), "other command");
    Texts names;
    for (const std::string& command : commands) names.push_back("`" + short_name(command, workload) + "`");
    return listed(names, "and");
}

std::string cause_in(const CellReport& cell, bool is_one) {
    const auto waiting = [&](const char* cause, const char* what, const char* wait) {
        return fmt::format(
            " {} {} the cause: {} {} longer for {}.", cause, cell.differs() ? "is" : "seems to be",
            is_one ? "the command waits" : "in sum they wait", format_duration(extra_wait(cell, wait)), what);
    };
    if (cell.cause == "disk") return waiting("The disk", "it", reading::disk_wait);
    if (cell.cause == "cpu") return waiting("The CPU", "one", reading::cpu_wait);
    return cell.cause ? " The cause is unknown, as waiting for the disk or a CPU does not explain it." : "";
}

std::string slowdown_in(const TableReport& table, const CellReport& cell, double threshold) {
    const Workload& workload = cell.variant.workload;
    const std::optional<std::size_t> index = measure::command_in(table.measure);
    Texts others = texts_at(workload, "commands");
    std::string subject = "Starting all at once";
    std::string against = "running them one after another";
    if (index && *index < others.size()) {
        const std::string own = names_of({others[*index]}, workload);
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(*index));
        std::ranges::copy(texts_at(workload, "beside"), std::back_inserter(others));
        subject = fmt::format("Beside {}, {}", names_of(others, workload), own);
        against = "alone";
    }
    const bool is_plain = text_at(workload, "remedy") == remedy::none;
    Fields swept;
    for (const Field& field : cell.parameters) {
        if (!is_plain || (field.name != "remedy" && field.name != "bandwidth"))
            swept.set(field.name, field.value);
    }
    if (!swept.empty()) against += ", with " + to_text(swept);
    const auto [ratio, interval, samples] = estimate_of(cell);
    const std::string times =
        fmt::format("{} instead of {}", time_of(cell.variant, cell), time_of(cell.baseline, cell));
    if (cell.verdict == Verdict::same)
        return fmt::format("{} takes as long as {}, within {}.", subject, against, format_percent(threshold));
    if (cell.differs()) {
        return fmt::format("{} takes {}× as long as {}: {}.{}", subject, format_ratio(ratio), against, times,
                           cause_in(cell, index.has_value()));
    }
    return fmt::format("{} took {}× as long as {}, which may be noise{}.{}", subject, format_ratio(ratio),
                       against,
                       interval ? fmt::format("; the 95% range is {}× to {}×", format_bound(interval->low),
                                              format_bound(interval->high))
                                : "",
                       cause_in(cell, index.has_value()));
}

std::string action_of(const ArmReport& arm) {
    const std::string company = names_of(commands_to_restrain(arm.workload), arm.workload);
    if (const std::optional<double> rate = arm.figures.number("background.limit"))
        return fmt::format("Limiting {} to {}", company, format_rate(*rate));
    return fmt::format("Running {} under {}", company,
                       join(prefix_for(text_at(arm.workload, "remedy")), " "));
}

std::string why_it_cannot_act(const CellReport& cell, const CellReport& plain, const Host& host) {
    const std::string remedy = text_at(cell.variant.workload, "remedy");
    const std::string scheduler = host.device ? host.device->scheduler.value_or("") : "";
    if (remedy == remedy::nice) return plain.cause == "disk" ? " nice shares out the CPU, not the disk." : "";
    if (plain.cause == "cpu") return " It shares out the disk, not the CPU.";
    const bool company_writes = cell.variant.figures.number("background.written_bytes") > (1_MiB).real();
    if (remedy == remedy::bandwidth_limit) {
        return company_writes && cell.variant.figures.number("background.cgroup_version") == 1.0
                   ? " Under cgroup version 1, a limit leaves buffered writes alone."
                   : "";
    }
    if (scheduler == "bfq" || scheduler == "mq-deadline")
        return company_writes ? " ionice never acts on buffered writes." : "";
    // LVM, LUKS and RAID pass priorities on, and their own scheduler means nothing.
    const std::string name = host.device ? host.device->name : "";
    if (name.starts_with("dm-") || name.starts_with("md")) {
        return fmt::format(" ionice acts only if the disks below {} have the scheduler bfq or mq-deadline.",
                           name);
    }
    return " ionice acts only under the schedulers bfq and mq-deadline, and " +
           (scheduler.empty()
                ? "this storage has no scheduler."
                : fmt::format("{} has {}.", name, scheduler == "none" ? "the scheduler none" : scheduler));
}

bool helps(const CellReport& cell, const CellReport& plain, double threshold) {
    const auto with = time_of_variant(cell);
    const auto without = time_of_variant(plain);
    if (!with || !without) return false;
    const RatioEstimate gain = quotient_of(*with, *without);
    return judge(gain, threshold) == Verdict::faster && is_worth_acting_on(gain.ratio);
}

std::string price_in(const CellReport& cell) {
    // Beyond that, one number would hide how little is known.
    constexpr double widest_range = 2;
    const std::optional<double> price = cell.remedy.number("company_ratio");
    if (!price) return "all but stops";
    const double low = cell.remedy.number("company_low").value_or(*price);
    const double high = cell.remedy.number("company_high").value_or(*price);
    return fmt::format("takes {}× as long as without", high > low * widest_range
                                                           ? format_bound(low) + "× to " + format_bound(high)
                                                           : format_ratio(*price));
}

std::string remedy_in(const CellReport& cell, const CellReport& plain, const Report& report) {
    const std::string ratio = format_ratio(estimate_of(cell).ratio);
    if (!helps(cell, plain, report.run.scenario.threshold)) {
        return fmt::format("{} brings no sure gain worth having ({}×).{}", action_of(cell.variant), ratio,
                           why_it_cannot_act(cell, plain, report.run.host));
    }
    return fmt::format("{} brings that to {}×, and that work then {}. To apply it: `{}`",
                       action_of(cell.variant), ratio, price_in(cell), text_at(cell.remedy, "line"));
}

/// The one that leaves the least slowdown comes first.
void add_remedies(std::vector<std::string>& findings, const TableReport& table, const CellReport& plain,
                  const Report& report) {
    Cells remedies = select(cells_of(table), [&](const CellReport& cell) {
        return !cell.remedy.empty() && without_remedy(table, cell) == without_remedy(table, plain);
    });
    if (remedies.empty() && plain.cause && plain.cause != "unknown" &&
        is_worth_acting_on(estimate_of(plain).ratio) && report.run.scenario.name == "together" &&
        table.cells.size() == 1)
        findings.back() += " --remedies measures what helps.";
    if (!remedies.empty() && (plain.verdict == Verdict::same || plain.verdict == Verdict::faster)) {
        findings.emplace_back("So there is nothing for a remedy to mend.");
        return;
    }
    std::ranges::sort(remedies, {}, [](const CellReport* cell) { return estimate_of(*cell).ratio; });
    for (const CellReport* cell : remedies) findings.push_back(remedy_in(*cell, plain, report));
}

}  // namespace

bool is_alone_against_together(const TableReport& table) {
    return table.measure != measure::user_time &&
           std::ranges::all_of(table.cells, [](const CellReport& cell) {
               return !starts_together(cell.baseline.workload) && starts_together(cell.variant.workload) &&
                      texts_at(cell.baseline.workload, "commands") ==
                          texts_at(cell.variant.workload, "commands") &&
                      texts_at(cell.variant.workload, "commands").size() +
                              texts_at(cell.variant.workload, "beside").size() >
                          1;
           });
}

std::vector<std::string> findings_about_company(const Report& report) {
    std::vector<std::string> findings;
    for (const TableReport& table : report.tables) {
        if (!is_alone_against_together(table)) continue;
        const Cells measured =
            select(cells_of(table), [](const CellReport& cell) { return cell.estimate.has_value(); });
        const Cells plain = select(measured, [](const CellReport& cell) { return cell.remedy.empty(); });
        if (measured.empty()) continue;
        const CellReport& cell = farthest_from_one(plain.empty() ? measured : plain);
        findings.push_back(slowdown_in(table, cell, report.run.scenario.threshold));
        if (measure::command_in(table.measure) == 0U && !plain.empty())
            add_remedies(findings, table, cell, report);
    }
    return findings;
}

}  // namespace fsshare::commands
