#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/doctor/output.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/phrases.hpp"
#include "slowdown_table.hpp"

namespace fsshare {
namespace {

void add_doctors_findings(doc::Document& document, const Report& report) {
    constexpr std::size_t most_shown = 3;
    std::vector<Check> checks = report.rules->weighty_checks(report);
    checks.resize(std::min(checks.size(), most_shown));
    add_checks(document, checks, "About this machine (`fsshare doctor` has more)");
}

void add_details(doc::Document& document, const Report& report, const ReportDetails& details,
                 doc::Medium medium) {
    const ResultHeader& run = report.run;
    const Keys keys = report.rules->declared().keys;
    const Fields settings = settings_of(keys, run.scenario);
    for (std::size_t index = 0; index < report.tables.size(); ++index) {
        add_slowdown_table(document, *report.rules, report.tables[index],
                           settings_of(keys, run.scenario, run.scenario.tables[index], settings), details,
                           medium);
    }
    add_warnings(document, minor_warnings(report.warnings, weighty_warnings(report)), "Minor warnings");
    add_doctors_findings(document, report);
}

doc::Document published_document(const Report& report, const std::string& source, doc::Medium medium) {
    const Scenario& scenario = report.run.scenario;
    doc::Document document{doc::Heading{scenario.title},
                           doc::Paragraph{.text = "Published figures · " + source, .attached = true}};
    for (std::size_t index = 0; index < report.tables.size(); ++index) {
        add_published_table(document, report.tables[index],
                            settings_of(report.rules->declared().keys, scenario, scenario.tables[index], {}),
                            medium);
    }
    add_findings(document, report.findings, "Notes");
    add_warnings(document, report.warnings);
    return document;
}

}  // namespace

doc::Document document_of(const Report& report, const ReportDetails& details, doc::Medium medium) {
    if (report.published) return published_document(report, *report.published, medium);
    const bool in_full = details.all || medium == doc::Medium::web;
    doc::Document document = document_of(report.rules->answer(report, in_full, medium), details, medium);
    if (in_full) {
        add_details(document, report, details, medium);
    } else {
        add_measurements(document, report, details);
    }
    return document;
}

void add_measurements(doc::Document& document, const Report& report, const ReportDetails& details,
                      const std::string& suffix) {
    for (const TableReport& table : report.tables) {
        doc::Document own;
        add_measurements(own, *report.rules, table, details);
        if (own.empty()) continue;
        document.emplace_back(doc::Heading{table.heading() + suffix});
        std::ranges::move(own, std::back_inserter(document));
    }
}

void check_details(const ReportDetails& details, const ReportRules& rules, bool published,
                   const std::string& name) {
    if (published && (details.latency || details.spread)) {
        throw InputError(
            name + " holds published ratios alone, so there is nothing for --latency or --spread to show");
    }
    if (details.latency && !rules.declared().times_single_calls) {
        throw InputError(name + " times no single calls, so there is nothing for --latency to show");
    }
}

}  // namespace fsshare
