#include "remedies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "derived_tables.hpp"
#include "findings.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/ranking.hpp"
#include "fsshare/report/phrases.hpp"
#include "limit_search.hpp"
#include "readings.hpp"
#include "verdicts.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

/// Company that moves less is judged by its CPU time.
constexpr double least_rate_of_a_mover = (1_MiB).real();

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

void put_estimate(Fields& remedy, const std::string& prefix, const std::optional<RatioEstimate>& estimate) {
    const bool has_interval = estimate && estimate->interval;
    remedy.set(prefix + "_ratio", estimate ? estimate->ratio : Value());
    remedy.set(prefix + "_low", has_interval ? estimate->interval->low : Value());
    remedy.set(prefix + "_high", has_interval ? estimate->interval->high : Value());
}

/// A backtick would end the quotation in a finding.
std::string pasteable(const std::string& text) {
    std::string word;
    for (const char letter : shell_word(text))
        word += letter == '`' ? R"-('"$(printf '\140')"')-" : std::string(1, letter);
    return word;
}

std::string line_for(const ArmReport& arm, const Host& host) {
    const Texts commands = commands_to_restrain(arm.workload);
    std::string line = commands.size() == 1 ? pasteable(commands.front()) : "COMMAND";
    Texts words = prefix_for(text_at(arm.workload, "remedy"));
    if (const std::optional<double> rate = arm.figures.number("background.limit"); rate && host.device) {
        words = {"systemd-run", "--scope"};
        for (const std::string_view device : split(host.device->name, '+')) {
            for (const char* direction : {"Read", "Write"}) {
                words.push_back("-p " + shell_word(fmt::format("IO{}BandwidthMax=/dev/{} {:.0f}", direction,
                                                               device, *rate)));
            }
        }
        // Some versions of systemd-run replace variables in their arguments, and others know no way to escape
        // them.
        if (commands.size() == 1 && commands.front().find('$') != std::string::npos)
            words.insert(words.begin(), "LINE=" + std::exchange(line, R"('eval "$LINE"')"));
    }
    for (const auto& [key, variable] : {std::pair{"y", "Y="}, {"x", "X="}}) {
        if (const std::string value = text_at(arm.workload, key); value != "none")
            words.insert(words.begin(), variable + pasteable(value));
    }
    const std::string shell = arm.figures.known<std::string>("background.shell").value_or("sh");
    return fmt::format("{} {} -c {}", join(words, " "), pasteable(shell), line);
}

/// The cell that pairs the same remedy with none. Null if the result has no such pairs.
const CellReport* paired_with_none(const Report& report, const TableReport& table, const CellReport& cell) {
    for (const TableReport& other : report.tables) {
        for (const CellReport& own : other.cells) {
            if (other.measure == table.measure && own.compared == cell.compared && own.estimate &&
                own.variant.workload == cell.variant.workload &&
                is_remedy_against_none(own.baseline.workload, own.variant.workload))
                return &own;
        }
    }
    return nullptr;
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

/// Where it was measured is not always where it will be used.
std::string where_it_carries_over(const CellReport& cell, const Host& host) {
    const std::string remedy = text_at(cell.variant.workload, "remedy");
    if (remedy == remedy::nice)
        return "nice acts only within one login or service; between services, set CPUWeight= in the unit.";
    if (remedy == remedy::bandwidth_limit)
        return "The limit holds for this disk and this load; measure again for others.";
    return fmt::format("It acts between services too, while the disk keeps the scheduler {}.",
                       host.device ? host.device->scheduler.value_or("that it has") : "that it has");
}

bool helps(const CellReport& cell, const CellReport& plain, double threshold) {
    std::optional<RatioEstimate> gain;
    if (const std::optional<double> ratio = cell.remedy.number("gain_ratio")) {
        gain = {.ratio = *ratio, .interval = {}};
        if (const std::optional<double> high = cell.remedy.number("gain_high"))
            gain->interval = {.low = cell.remedy.number("gain_low").value_or(0), .high = *high};
    } else if (const auto with = time_of_variant(cell), without = time_of_variant(plain); with && without) {
        gain = quotient_of(*with, *without);
    }
    return gain && judge(*gain, threshold) == Verdict::faster && is_worth_acting_on(gain->ratio);
}

/// A large gain that few rounds have left in doubt is not told as none.
bool seems_to_help(const CellReport& cell) {
    constexpr double least_gain = 1.4;
    return cell.remedy.number("gain_ratio").value_or(1) < 1 / least_gain;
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

std::string about_the_search(const CellReport& cell) {
    const std::optional<double> sufficed = cell.variant.figures.number("background.limit_sufficed");
    const std::string bound = format_percent(tolerated_cost - 1);
    if (!sufficed) return "";
    if (*sufficed > 0 && estimate_of(cell).ratio > tolerated_cost) {
        return fmt::format(
            " That limit had kept the command within {} of alone in a search; for a margin, take half of it.",
            bound);
    }
    return *sufficed > 0
               ? fmt::format(" It is the highest limit that kept the command within {} of alone in a search.",
                             bound)
               : fmt::format(" No limit that was tried kept the command within {} of alone.", bound);
}

std::string remedy_in(const CellReport& cell, const CellReport& plain, const Report& report) {
    const std::string ratio = format_ratio(as_told(cell, estimate_of(cell).ratio));
    const bool is_sure = helps(cell, plain, report.run.scenario.threshold);
    const std::string obstacle = why_it_cannot_act(cell, plain, report.run.host);
    if (!is_sure && !(obstacle.empty() && seems_to_help(cell))) {
        return fmt::format("{} brings no sure gain worth having ({}×).{}", action_of(cell.variant), ratio,
                           obstacle);
    }
    const std::string effect =
        is_sure ? fmt::format("brings that to {}×, and that work", ratio)
                : fmt::format("seems to bring that to {}×, but it takes more rounds to be sure. That work",
                              ratio);
    return fmt::format("{} {} then {}.{} {} To apply it: `{}`", action_of(cell.variant), effect,
                       price_in(cell), about_the_search(cell), where_it_carries_over(cell, report.run.host),
                       text_at(cell.remedy, "line"));
}

}  // namespace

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

void weigh_remedies(Report& report) {
    for (TableReport& table : report.tables) {
        for (CellReport& cell : table.cells) {
            if (!cell.estimate || text_at(cell.variant.workload, "remedy") == remedy::none) continue;
            const CellReport* const plain = without_remedy(table, cell);
            cell.remedy = {{.name = "line", .value = line_for(cell.variant, report.run.host)}};
            put_estimate(cell.remedy, "company", plain != nullptr ? price_of(cell, *plain) : std::nullopt);
            if (const CellReport* const pairs = paired_with_none(report, table, cell))
                put_estimate(cell.remedy, "gain", pairs->estimate);
        }
    }
}

std::vector<std::string> findings_about_remedies(const TableReport& table, const CellReport& plain,
                                                 const Report& report) {
    Cells remedies = select(cells_of(table), [&](const CellReport& cell) {
        return !cell.remedy.empty() && without_remedy(table, cell) == without_remedy(table, plain);
    });
    if (remedies.empty()) return {};
    if (plain.verdict == Verdict::same || plain.verdict == Verdict::faster)
        return {"So there is nothing for a remedy to mend."};
    if (is_flagged(plain, "fixed_time"_code))
        return {"Its time cannot show what a remedy gains; name a figure that it prints, with --higher."};
    std::ranges::sort(remedies, {}, [](const CellReport* cell) { return estimate_of(*cell).ratio; });
    std::vector<std::string> findings;
    for (const CellReport* cell : remedies) findings.push_back(remedy_in(*cell, plain, report));
    return findings;
}

}  // namespace fsshare::commands
