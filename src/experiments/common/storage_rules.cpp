#include "fsshare/experiments/common/storage_rules.hpp"

#include <algorithm>
#include <utility>

#include "best_counts.hpp"
#include "count_curves.hpp"
#include "count_findings.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/experiments/common/rates.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/report/answer.hpp"
#include "fsshare/report/phrases.hpp"
#include "fsshare/scenario/scenario_json.hpp"
#include "fsshare/stats/summary.hpp"
#include "storage_findings.hpp"
#include "timeline.hpp"

namespace fsshare {
namespace {

/// Those have a readahead of their own.
bool uses_only_new_file_systems(const Report& report) {
    return std::ranges::all_of(report.tables, [](const TableReport& table) {
        return std::ranges::all_of(table.cells, [](const CellReport& cell) {
            return !cell.estimate || (cell.baseline.has("volume") && cell.variant.has("volume"));
        });
    });
}

Circumstances circumstances_of(const Report& report, bool in_full) {
    const Host& host = report.run.host;
    const StorageReport& storage = storage_of(report);
    Circumstances words{.place = describe_storage(host)};
    if (host.device && host.device->readahead) {
        if (in_full && !uses_only_new_file_systems(report)) words.settings = {words.place.back()};
        words.place.pop_back();
    }
    if (report.run.scenario.course == Course::rounds) words.outcome.push_back(rounds_done(report));
    if (storage.reads_were_cold)
        words.outcome.emplace_back(storage.has_warm_reads ? "cold where asked" : "reads were cold");
    if (std::string cache = few_words_on(storage.disk_cache); !cache.empty())
        words.outcome.push_back(std::move(cache));
    return words;
}

ArmsColumn arms_column_of(const Report& report) {
    const bool moves_data = std::ranges::any_of(report.tables, [](const TableReport& table) {
        return std::ranges::any_of(table.cells,
                                   [](const CellReport& cell) { return rate_of(cell.variant).has_value(); });
    });
    if (!moves_data) return {};
    return {.title = "MiB/s", .text = [](const CellReport& cell) {
                return doc::Text{.text = bare_rate(cell.baseline) + " → " + bare_rate(cell.variant)};
            }};
}

}  // namespace

void StorageRules::review(CellReport& cell, const PairedSamples& samples) const {
    if (cell.compared.unit == Unit::bytes_per_second && !samples.baseline.empty()) {
        for (ArmReport* arm : {&cell.baseline, &cell.variant})
            arm->figures.set(rate_figure, cell.estimate ? typical_value_of(*arm, cell) : mean(arm->values));
    }
    withhold_if_cached(cell, samples);
}

void StorageRules::sum_up(Report& report, const Sources& sources) const {
    report.own = StorageReport{.disk_cache = disk_cache_of(sources.result),
                               .speed_changes = sources.index.speed_changes()};
    if (report.run.scenario.course == Course::best_count) find_best_counts(report, sources.index);
    if (report.run.scenario.course == Course::timeline) add_timeline(report, sources.result);
    sum_up_own(report, sources.trials);
    warn_about_storage(report, sources.result, sources.index);
    if (casts_doubt_on_cold_reads(report)) storage_of(report).reads_were_cold = false;
}

void StorageRules::store(Json& json, const Report& report) const {
    const StorageReport& storage = storage_of(report);
    if (!report.published) {
        json["reads_were_cold"] = storage.reads_were_cold;
        json["has_warm_reads"] = storage.has_warm_reads;
        json["disk_cache"] = storage.disk_cache;
        json["speed_changes"] = storage.speed_changes;
    }
    if (report.run.scenario.course == Course::best_count) json["best"] = storage.best;
    if (report.run.scenario.course == Course::timeline) json["timeline"] = storage.timeline;
}

void StorageRules::load(const Json& json, Report& report) const {
    StorageReport storage{.reads_were_cold = json.value("reads_were_cold", false),
                          .has_warm_reads = json.value("has_warm_reads", false),
                          .disk_cache = json.value("disk_cache", DiskCache()),
                          .speed_changes = json.value("speed_changes", std::vector<SpeedChange>()),
                          .timeline = json.value("timeline", std::vector<TimelinePoint>())};
    const StoredScenario settings(json.at("scenario"));
    for (const Json& best : json.value("best", Json())) storage.best.push_back(best_count_of(best, settings));
    report.own = std::move(storage);
}

std::vector<std::string> StorageRules::findings(const Report& report) const {
    const Course course = report.run.scenario.course;
    if (course == Course::timeline) return findings_about_timeline(report);
    std::vector<std::string> findings;
    if (course == Course::best_count) {
        findings = findings_about_counts(report);
    } else {
        OwnFindings own = own_findings(report);
        own.is_explained = is_withheld;
        own.caveat_on = about_unequal_work;
        findings = findings_about_tables(report, own);
    }
    add_storage_findings(findings, report);
    return findings;
}

FirstAnswer StorageRules::answer(const Report& report, bool in_full, doc::Medium medium) const {
    FirstAnswer answer =
        answer_under(head_of(report, circumstances_of(report, in_full), in_full, medium), report);
    const Course course = report.run.scenario.course;
    if (course == Course::rounds) {
        add_cell_lines(answer, report, arms_column_of(report));
        return answer;
    }
    answer.overview = course == Course::timeline ? overview_of_timeline(report) : overview_of_counts(report);
    bool attached = false;
    for (std::string& line : settings_to_paste(report)) {
        answer.overview.emplace_back(doc::Paragraph{
            .text = std::move(line), .attached = std::exchange(attached, true), .wraps = false});
    }
    return answer;
}

bool casts_doubt_on_cold_reads(const Report& report) {
    return std::ranges::any_of(report.warnings, [](const Note& note) {
        return warning::row_of(note.code).says == warning::Says::reads_may_be_cached;
    });
}

}  // namespace fsshare
