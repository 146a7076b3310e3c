#include "count_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "best_counts.hpp"
#include "count_curves.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/experiments/common/background.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/result/counts.hpp"

namespace fsshare {
namespace {

/// `On xfs, read`, or `Read`.
std::string in_its_setting(const Curve& curve, std::string sentence) {
    Fields others;
    for (const Field& field : curve.parameters) {
        if (field.name != "file_system") others.set(field.name, field.value);
    }
    const std::string type = text_at(curve.parameters, "file_system");
    std::string text = (type.empty() ? "" : " on " + type) + with_parameters(others);
    text = text.empty() ? std::move(sentence) : text.substr(1) + ", " + sentence;
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    return text;
}

std::string order_in(const Curve& curve, const BestCount& best) {
    const auto count = static_cast<std::uint64_t>(best.streams);
    const char* const verb = best.work == "write" ? "write" : "read";
    if (best.work == "command") return fmt::format("use N={} for `{}`", count, curve.table->heading());
    if (curve.cells.front()->parameters.find("clients") != nullptr)
        return fmt::format("{} with {} at a time", verb, counted(count, "client"));
    if (best.work == "write") return fmt::format("write {} at a time", counted(count, "file"));
    return fmt::format("read {} at a time",
                       counted(count, best.work == "read" ? "large file" : "small file"));
}

std::string about_higher_counts(const Curve& curve, const BestCount& best) {
    const CellReport& chosen = *curve.at(best.streams);
    const bool more_is_better = rate_of(chosen.variant) || chosen.compared.better == Better::higher;
    const auto is_worse = [&](const CellReport* cell) {
        return count_in(cell->parameters) > (best.alike.empty() ? best.streams : best.alike.back()) &&
               (curve.value_of(*cell) < curve.value_of(chosen)) == more_is_better;
    };
    std::string text;
    if (!best.alike.empty()) {
        std::vector<std::string> counts;
        for (const std::int64_t count : best.alike) counts.push_back(std::to_string(count));
        text = fmt::format(" That cannot be told apart from {}{}, so the smallest count is advised.",
                           counts.size() > 3 ? "counts up to " + counts.back() : listed(counts, "or"),
                           best.is_sure ? "" : " in this noise");
    }
    // Twice the count is what people would try next.
    const CellReport* worse = curve.at(best.streams * 2);
    if (worse == nullptr || !is_worse(worse)) {
        const auto first = std::ranges::find_if(curve.cells, is_worse);
        worse = first != curve.cells.end() ? *first : nullptr;
    }
    if (worse == nullptr) return text;
    const std::string figure = curve.text_of(curve.value_of(*worse));
    const bool is_a_time = worse->compared.is_time() && !rate_of(worse->variant);
    return text +
           fmt::format(" With {} it {} {}.", count_in(worse->parameters), is_a_time ? "takes" : "is", figure);
}

std::string best_count_in(const Curve& curve, const BestCount& best, const CellReport& cell) {
    std::string text = fmt::format("{}: {}", order_in(curve, best), curve.text_of(curve.value_of(cell)));
    if (rate_of(cell.variant)) {
        text += " in all";
    } else if (!cell.compared.is_time()) {
        text += " " + cell.compared.name;
    }
    if (const CellReport* const one = curve.at(1); one != nullptr && best.streams > 1)
        text += fmt::format(", against {} for one", curve.text_of(curve.value_of(*one)));
    text += "." + about_higher_counts(curve, best);
    const double work = cell.variant.figures.number("usage.moved_bytes").value_or(1) /
                        cell.baseline.figures.number("usage.moved_bytes").value_or(1);
    if (cell.compared.is_time() && work > 1.1 &&
        cell.variant.figures.number("usage.moved_bytes") > (1_MiB).real())
        text += " It does more with a higher N, so counts are ranked by the bytes that it moves in a second.";
    if (cell.variant.values.size() < 2) text += " That rests on one round; raise time_limit to be sure.";
    return text;
}

std::string rate_at(const Workload& keys, const char* key) {
    return keys.known<Bytes>(key) ? " of " + exact_size(keys.get<Bytes>(key)) + "/s" : "";
}

std::string beside_company(const Workload& keys) {
    const std::string company = background_threads_of(keys);
    return company.empty() ? "" : " beside " + company + rate_at(keys, "background_rate");
}

std::string about_the_watch(const CellReport& cell) {
    const std::optional<double> watched = cell.variant.figures.number(reading::watched);
    if (!watched) return "";
    return fmt::format(" It was watched for {}{}.", format_duration(Seconds(*watched)),
                       was_watched_too_briefly(cell) ? ", and some file systems stall only later" : "");
}

std::string most_that_keep_up(const Curve& curve, const BestCount& best, const Scenario& scenario) {
    const Seconds stall = scenario.stall;
    const Workload& keys = curve.cells.front()->variant.workload;
    const char* const noun = best.work == "write" ? "writer" : "reader";
    const std::string beside = beside_company(keys);
    const std::string next_stall = format_duration(Seconds(best.next_longest_stall.value_or(0)));
    if (best.streams == 0) {
        return fmt::format("{}{} {} not keep up{}: a stream was {} behind, where {} is allowed.{}",
                           counted(static_cast<std::uint64_t>(best.next_streams.value_or(1)), noun),
                           rate_at(keys, "rate"), best.next_streams > 1 ? "do" : "does", beside, next_stall,
                           format_duration(stall),
                           best.is_sure ? "" : " The limits left no time to try fewer.");
    }
    // Stalls are partly luck, so one at a lower count can come at this one too.
    double longest = 0;
    for (const CellReport* cell : curve.cells) {
        if (count_in(cell->parameters) <= best.streams)
            longest = std::max(longest, cell->variant.figures.number(reading::longest_stall).value_or(0));
    }
    const CellReport* const own = curve.at(best.streams);
    const bool is_unconfirmed = own != nullptr && !is_confirmed(*own, scenario);
    std::string text = fmt::format(
        "{}{}{} {} up{}, and {}.", is_unconfirmed || (best.next_streams && best.is_sure) ? "" : "at least ",
        counted(static_cast<std::uint64_t>(best.streams), noun), rate_at(keys, "rate"),
        best.streams == 1 ? "keeps" : "keep", beside,
        longest > 0 ? "the longest stall up to that count is " + format_duration(Seconds(longest))
                    : "none ever stalls");
    if (own != nullptr) text += about_the_watch(*own);
    if (best.next_streams) {
        text += fmt::format(" With {} a stall reaches {}, where {} is allowed.", *best.next_streams,
                            next_stall, format_duration(stall));
    }
    if (is_unconfirmed) {
        if (scenario.rounds == 1) return text + " A single round confirms nothing, so it may be fewer.";
        return text +
               fmt::format(
                   " The limits left no time to confirm that, so it may be fewer. Raise {} to be sure.",
                   limits_of(scenario));
    }
    return text + (best.is_sure || curve.blocked != nullptr ? "" : " The limits left no time to try more.");
}

/// A command's own figure of 0 has no ratio, so it is not on the curve.
std::optional<std::int64_t> first_to_collapse(const Curve& curve) {
    for (const CellReport& cell : curve.table->cells) {
        const bool is_of_the_curve = std::ranges::all_of(curve.parameters, [&cell](const Field& field) {
            return cell.parameters.at(field.name) == field.value;
        });
        if (is_of_the_curve && !cell.estimate && std::ranges::count(cell.variant.values, 0.0) > 0)
            return count_in(cell.parameters);
    }
    return std::nullopt;
}

/// Among searches that differ only in their file system.
std::optional<std::string> best_file_system(const std::vector<Curve>& curves, const TableReport& table) {
    std::int64_t most = 0;
    std::vector<const Curve*> entrants;
    for (const Curve& curve : curves) {
        if (curve.table != &table || curve.best == nullptr) continue;
        if (!curve.is_about_a_rate() || !curve.best->is_sure || curve.parameters.size() != 1 ||
            curve.parameters.find("file_system") == nullptr ||
            std::ranges::any_of(curve.cells, [](const CellReport* cell) {
                return std::ranges::count(cell->flags, "image_flushed"_code) > 0;
            }))
            return std::nullopt;
        entrants.push_back(&curve);
        most = std::max(most, curve.best->streams);
    }
    if (entrants.size() < 2 || most == 0) return std::nullopt;
    // Near the limit stalls are luck, which is worth a step of the search.
    constexpr double near_the_most = 0.9;
    std::int64_t fewest = most;
    std::vector<std::string> leaders;
    for (const Curve* curve : entrants) {
        if (static_cast<double>(curve->best->streams) < static_cast<double>(most) * near_the_most) continue;
        fewest = std::min(fewest, curve->best->streams);
        leaders.push_back(text_at(curve->parameters, "file_system"));
    }
    return fmt::format("The most {} keep up on {}: {}{}.", table.name == "write" ? "writers" : "readers",
                       listed(leaders, "and"), fewest < most ? fmt::format("{} to ", fewest) : "", most);
}

}  // namespace

std::vector<std::string> findings_about_counts(const Report& report) {
    const std::vector<Curve> curves = curves_of(report);
    std::vector<std::string> findings;
    for (const TableReport& table : report.tables) {
        if (std::optional<std::string> winner = best_file_system(curves, table))
            findings.push_back(std::move(*winner));
    }
    for (const Curve& curve : curves) {
        if (curve.best == nullptr || curve.cells.empty()) {
            const CellReport& first = curve.blocked != nullptr ? *curve.blocked : curve.table->cells.front();
            findings.push_back(
                in_its_setting(curve, fmt::format("there is no count for \"{}\": {}.", curve.table->heading(),
                                                  first.reason.value_or("no round was finished"))));
            continue;
        }
        const BestCount& best = *curve.best;
        const CellReport* const cell = curve.at(best.streams);
        std::string text = curve.is_about_a_rate() || cell == nullptr
                               ? most_that_keep_up(curve, best, report.run.scenario)
                               : best_count_in(curve, best, *cell);
        const std::int64_t highest = count_in(curve.cells.back()->parameters);
        if (const std::optional<std::int64_t> count = first_to_collapse(curve)) {
            text += fmt::format(" With {} it fell to 0.", *count);
        } else if (curve.blocked != nullptr && !best.next_streams) {
            text += fmt::format(" More than {} could not be tried: {}.", highest,
                                curve.blocked->reason.value_or(""));
        } else if (!curve.is_about_a_rate() && highest == best.streams) {
            text += " No higher count was tried.";
        }
        findings.push_back(in_its_setting(curve, std::move(text)));
    }
    return findings;
}

std::vector<std::string> settings_to_paste(const Report& report) {
    // What suits the memory need not suit the disk.
    if (std::ranges::count(weighty_warnings(report), "not_cold"_code, &Note::code) > 0) return {};
    std::map<std::string, std::int64_t> counts;
    for (const Curve& curve : curves_of(report)) {
        if (curve.best == nullptr) continue;
        if (curve.is_about_a_rate() || !curve.parameters.empty() || report.run.scenario.kind != "streams")
            return {};
        // A search that ran out of data while it was still gaining has found no best.
        if (curve.blocked == nullptr || curve.cells.empty() ||
            curve.at(curve.best->streams) != curve.cells.back())
            counts[curve.best->work] = curve.best->streams;
    }
    const auto line_for = [&counts](std::int64_t readers) {
        // A transfer reads at one end and writes at the other.
        return fmt::format(
            "restic backup --read-concurrency {0} · rclone --checkers {0} --transfers {1} · xargs -P {0}",
            readers, counts.contains("write") ? std::min(readers, counts["write"]) : readers);
    };
    const bool has_both = counts.contains("read") && counts.contains("read-small");
    if (has_both && counts["read"] != counts["read-small"]) {
        return {"For large files: " + line_for(counts["read"]),
                "For small files: " + line_for(counts["read-small"])};
    }
    if (has_both) return {"To use it: " + line_for(counts["read"])};
    if (counts.contains("read")) return {"For large files: " + line_for(counts["read"])};
    if (counts.contains("read-small")) return {"For small files: " + line_for(counts["read-small"])};
    if (counts.contains("write"))
        return {fmt::format("To use it: rclone --transfers {0} · xargs -P {0}", counts["write"])};
    return {};
}

}  // namespace fsshare
