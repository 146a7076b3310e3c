#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "derived_tables.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/volumes/keys.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/phrases.hpp"
#include "readings.hpp"
#include "remedies.hpp"
#include "verdicts.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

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

bool compares_file_systems(const TableReport& table) {
    return table.measure != measure::user_time &&
           std::ranges::all_of(table.cells,
                               [](const CellReport& cell) {
                                   Workload same = cell.variant.workload;
                                   for (const Key& key : volumes::keys()) {
                                       if (const Value* own = cell.baseline.workload.find(key.name))
                                           same.set(key.name, *own);
                                   }
                                   return has_new_folder(same) && same == cell.baseline.workload &&
                                          texts_at(same, "commands").size() == 1;
                               }) &&
           !is_control(table);
}

std::string cause_in(const CellReport& cell, bool is_one) {
    const auto waiting = [&](const char* cause, const char* what, const char* wait) {
        if (!cell.compared.is_time() || is_flagged(cell, "fixed_time"_code))
            return fmt::format(" {} is the cause.", cause);
        const bool has_server = !texts_at(cell.variant.workload, "server").empty();
        const char* const one = has_server ? "the command and its server wait" : "the command waits";
        return fmt::format(" {} {} the cause: {} {} longer for {}.", cause,
                           cell.differs() ? "is" : "seems to be", is_one ? one : "in sum they wait",
                           format_duration(extra_wait(cell, wait)), what);
    };
    if (cell.cause == "disk") return waiting("The disk", "it", reading::disk_wait);
    if (cell.cause == "cpu") return waiting("The CPU", "one", reading::cpu_wait);
    return cell.cause ? " The cause is unknown, as waiting for the disk or a CPU does not explain it." : "";
}

/// Empty if it has a verdict, or may get one.
std::string why_no_verdict(const CellReport& cell, const std::string& subject, const std::string& against) {
    if (instead_of_a_verdict(cell).empty()) return "";
    if (is_flagged(cell, "fixed_time"_code)) {
        const std::string fall = fall_of_work_in(cell);
        return fmt::format("{} runs about as long as {}, but does less work{}.", subject, against,
                           fall.empty() ? "" : ": it " + fall);
    }
    if (is_flagged(cell, "company_idle"_code)) {
        return "There is no verdict, as the company was not at work while the command ran. If it needs "
               "longer to start, "
               "add `--set company_timeout=1min`.";
    }
    if (is_flagged(cell, "dir_unused"_code))
        return "There is no verdict, as the command read and wrote nothing on the new file systems.";
    return is_flagged(cell, "company_restarted"_code)
               ? "There is no verdict, as the company did not keep the disk busy. Give it more to do."
               : fmt::format(
                     "{} was nearly over before the other got to work, so there is no verdict. --beside "
                     "waits for company.",
                     subject);
}

/// `SUBJECT takes 2.0× as long as AGAINST: 2 s instead of 1 s.`
std::string comparison_in(const CellReport& cell, const std::string& subject, const std::string& against,
                          double threshold) {
    if (std::string reason = why_no_verdict(cell, subject, against); !reason.empty()) return reason;
    const auto [ratio, interval, samples] = estimate_of(cell);
    const std::string claim = claim_of(cell.compared, ratio);
    if (cell.verdict == Verdict::same) {
        return fmt::format("{} {} as {}, within {}.", subject,
                           cell.compared.is_time() ? "takes as long" : "has as much " + cell.compared.name,
                           against, format_percent(threshold));
    }
    if (cell.differs()) {
        return fmt::format("{} {} as {}: {} instead of {}.", subject, claim, against,
                           time_of(cell.variant, cell), time_of(cell.baseline, cell));
    }
    const std::string seen = (cell.compared.is_time() ? "took" : "had") + claim.substr(claim.find(' '));
    if (!interval) return fmt::format("{} {} as {}, which may be noise.", subject, seen, against);
    const auto [low, high] = std::minmax({as_told(cell, interval->low), as_told(cell, interval->high)});
    return fmt::format("{} {} as {}, which may be noise; the 95% range is {}× to {}×.", subject, seen,
                       against, format_bound(low), format_bound(high));
}

std::string slowdown_in(const TableReport& table, const CellReport& cell, double threshold, bool names_both) {
    const Workload& workload = cell.variant.workload;
    const std::optional<std::size_t> index = measure::command_in(table.measure);
    Texts others = texts_at(workload, "commands");
    std::string subject = "Starting all at once";
    std::string against = "running them one after another";
    if (index && *index < others.size()) {
        const std::string own = names_of({others[*index]}, workload);
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(*index));
        std::ranges::copy(texts_at(workload, "beside"), std::back_inserter(others));
        subject = names_both ? fmt::format("Beside {}, {}", names_of(others, workload), own) : "It";
        against = "alone";
    }
    const bool is_plain = text_at(workload, "remedy") == remedy::none;
    Fields swept;
    for (const Field& field : cell.parameters) {
        if (!is_plain || (field.name != "remedy" && field.name != "bandwidth"))
            swept.set(field.name, field.value);
    }
    if (!swept.empty()) against += ", with " + to_text(swept);
    return comparison_in(cell, subject, against, threshold) +
           (names_both ? cause_in(cell, index.has_value()) : "");
}

double storage_moved_for(const ArmReport& arm) {
    return arm.figures.number("usage.read_bytes").value_or(0) +
           arm.figures.number("usage.written_bytes").value_or(0);
}

/// Less is what loading a program or updating an inode takes.
constexpr double next_to_nothing = (16_KiB).real();

/// An all-clear says nothing about the disk if that was not used.
std::string about_the_disk(const CellReport& cell, const Host& host) {
    const Fields& figures = cell.variant.figures;
    if (cell.cause == "disk" || !figures.number("usage.calls") || fetcher_on(host) != Fetcher::kernel)
        return "";
    if (storage_moved_for(cell.variant) < next_to_nothing) {
        const bool can_be_helped = texts_at(cell.variant.workload, "cold").empty() &&
                                   texts_at(cell.variant.workload, "server").empty();
        return fmt::format(
            "Nothing came from the disk for this command, so this says nothing about the disk.{}",
            can_be_helped
                ? " `--cold PATH` takes its files out of memory, and `--server` counts a server's work."
                : "");
    }
    return figures.number("background.storage_bytes").value_or(next_to_nothing) < next_to_nothing &&
                   !is_flagged(cell, "company_idle"_code)
               ? "Nothing came from the disk for the company. `--cold PATH` takes its files out of memory."
               : "";
}

/// Writes count as the disk's when they are made, but unless it waits for them they stay in memory.
bool stays_in_memory(const ArmReport& arm, const CellReport& cell) {
    const bool waits = !cell.compared.is_time() ||
                       arm.figures.number("usage.disk_wait_seconds") > typical_value_of(arm, cell) / 20;
    return storage_moved_for(arm) < next_to_nothing ||
           (!waits && arm.figures.number("usage.read_bytes") < next_to_nothing);
}

void add_company(std::vector<std::string>& findings, const TableReport& table, const Report& report,
                 bool leads) {
    const Cells measured =
        select(cells_of(table), [](const CellReport& cell) { return cell.estimate.has_value(); });
    const Cells plain = select(measured, [](const CellReport& cell) { return cell.remedy.empty(); });
    if (measured.empty()) return;
    const CellReport& cell = farthest_from_one(plain.empty() ? measured : plain);
    const bool is_of_the_first = measure::command_in(table.measure) == 0U;
    // After its own figures, a time that is fixed says nothing new.
    const bool is_old_news =
        is_of_the_first && !leads &&
        (!instead_of_a_verdict(cell).empty() || (cell.compared.is_time() && !cell.differs()));
    if (is_old_news) return;
    findings.push_back(slowdown_in(table, cell, report.run.scenario.threshold, leads || !is_of_the_first));
    if (!leads || !is_of_the_first || plain.empty()) return;
    const bool is_worth_mending =
        is_worth_acting_on(estimate_of(cell).ratio) || is_flagged(cell, "fixed_time"_code);
    if (cell.cause && cell.cause != "unknown" && is_worth_mending && report.run.scenario.name == "together" &&
        table.cells.size() == 1) {
        findings.back() += is_flagged(cell, "fixed_time"_code) ? " --higher compares a figure that it prints."
                                                               : " --remedies measures what helps.";
    }
    if (std::string remark = about_the_disk(cell, report.run.host); !remark.empty())
        findings.push_back(std::move(remark));
    std::ranges::move(findings_about_remedies(table, cell, report), std::back_inserter(findings));
}

/// Those that no other is surely better than.
Texts best_file_systems(const Cells& cells, double threshold) {
    const CellReport& best = **std::ranges::min_element(
        cells, {}, [](const CellReport* cell) { return estimate_of(*cell).ratio; });
    const bool baseline_leads = estimate_of(best).ratio >= 1;
    Texts names;
    if (best.verdict != Verdict::faster)
        names.push_back(volumes::file_system_in(best.baseline.workload, best.variant.workload));
    for (const CellReport* cell : cells) {
        const bool is_behind = cell->verdict == Verdict::slower ||
                               (!baseline_leads && judge(quotient_of(estimate_of(*cell), estimate_of(best)),
                                                         threshold) == Verdict::slower);
        if (!is_behind && !cell->control)
            names.push_back(volumes::file_system_in(cell->variant.workload, cell->baseline.workload));
    }
    return names;
}

void add_file_systems(std::vector<std::string>& findings, const TableReport& table, const Report& report,
                      bool leads) {
    const Cells cells =
        select(cells_of(table), [](const CellReport& cell) { return cell.estimate && !cell.control; });
    if (cells.empty()) return;
    const double threshold = report.run.scenario.threshold;
    const Workload& baseline = cells.front()->baseline.workload;
    const bool has_one_baseline = std::ranges::all_of(cells, [&](const CellReport* cell) {
        return cell->baseline.workload == baseline && instead_of_a_verdict(*cell).empty();
    });
    const std::string command = names_of(texts_at(baseline, "commands"), baseline);
    if (leads && has_one_baseline) {
        const Texts best = best_file_systems(cells, threshold);
        findings.push_back(
            best.size() == 1 ? fmt::format("Of these, {} suits {} best.", best.front(), command)
                             : fmt::format("For {}, {} cannot be told apart.", command, listed(best, "and")));
    }
    if (leads && has_one_baseline && std::ranges::all_of(cells, [](const CellReport* cell) {
            return stays_in_memory(cell->baseline, *cell) && stays_in_memory(cell->variant, *cell);
        })) {
        findings.emplace_back(
            "Nothing came from the disk, and the command hardly waited for it, so this compares work in "
            "memory. "
            "`--cold '$DIR'` makes it read from the disk, and `sync -f $DIR` at its end times its writes.");
    }
    for (const CellReport* cell : cells) {
        if (!leads && !cell->differs()) continue;
        const Workload& own = cell->variant.workload;
        const std::string sentence = comparison_in(
            *cell, fmt::format("On {}, it", volumes::file_system_in(own, cell->baseline.workload)),
            "on " + volumes::file_system_in(cell->baseline.workload, own), threshold);
        if (std::ranges::count(findings, sentence) == 0) findings.push_back(sentence);
    }
}

}  // namespace

std::string names_of(const Texts& commands, const Workload& workload) {
    if (commands.size() > 2) return counted(commands.size(), "other command");
    Texts names;
    for (const std::string& command : commands) names.push_back("`" + short_name(command, workload) + "`");
    return listed(names, "and");
}

double as_told(const CellReport& cell, double ratio) {
    return cell.compared.better == Better::higher ? 1 / ratio : ratio;
}

bool is_told_first(const TableReport& table) {
    return is_alone_against_together(table) || compares_file_systems(table) ||
           (table.name.find("remedies") != std::string::npos &&
            std::ranges::all_of(table.cells, [](const CellReport& cell) {
                return is_remedy_against_none(cell.baseline.workload, cell.variant.workload);
            }));
}

std::vector<const TableReport*> most_telling_first(const Report& report) {
    std::vector<const TableReport*> tables;
    for (const TableReport& table : report.tables) tables.push_back(&table);
    std::ranges::stable_sort(tables, {}, [](const TableReport* table) {
        const bool is_time = table->cells.front().compared.is_time();
        const bool suffers = is_alone_against_together(*table) &&
                             std::ranges::any_of(table->cells, [](const CellReport& cell) {
                                 return cell.verdict == Verdict::slower && cell.remedy.empty();
                             });
        return std::pair(is_time, !is_time && !suffers);
    });
    return tables;
}

std::vector<std::string> leading_findings(const Report& report) {
    const std::vector<const TableReport*> tables = most_telling_first(report);
    std::vector<std::string> findings;
    std::vector<const Workload*> told;
    for (const TableReport* table : tables) {
        const Workload& arm = table->cells.front().variant.workload;
        const bool leads =
            std::ranges::none_of(told, [&arm](const Workload* other) { return *other == arm; });
        const std::size_t before = findings.size();
        if (is_alone_against_together(*table)) add_company(findings, *table, report, leads);
        if (compares_file_systems(*table)) add_file_systems(findings, *table, report, leads);
        if (findings.size() > before && !table->cells.front().compared.is_time()) told.push_back(&arm);
    }
    return findings;
}

}  // namespace fsshare::commands
