#include <fmt/format.h>

#include <algorithm>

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

doc::Document published_document(const Report& report, const std::string& source, doc::Medium medium) {
    const Scenario& scenario = report.run.scenario;
    doc::Document document{doc::Heading{scenario.title},
                           doc::Paragraph{.text = "Published figures · " + source, .attached = true}};
    for (std::size_t index = 0; index < report.tables.size(); ++index) {
        add_published_table(document, *report.rules, report.tables[index],
                            settings_of(report.rules->keys(), scenario, scenario.tables[index], {}), medium);
    }
    add_findings(document, report.findings, "Notes");
    add_warnings(document, report.warnings);
    return document;
}

}  // namespace

doc::Document document_of(const Report& report, ReportDetails details, doc::Medium medium) {
    if (report.published) return published_document(report, *report.published, medium);
    const ResultHeader& run = report.run;
    std::vector<std::string> where = describe_storage(run.host);
    where.insert(where.begin(), run.scenario.name + " on " + place_of(run.host));
    if (run.label != default_label(run.host)) where.push_back(run.label);
    const Fields settings = settings_of(report.rules->keys(), run.scenario);
    std::vector<std::string> how{to_text(settings), rounds_done(report)};
    if (!run.scenario.cpus.empty()) how.push_back("on CPU " + format_cpu_list(run.scenario.cpus));
    if (run.scenario.realtime) how.emplace_back("real-time");
    if (report.reads_were_cold) {
        how.emplace_back(report.has_warm_reads ? "cold where asked" : "reads were cold");
    }
    if (!report.complete) how.emplace_back("incomplete");
    std::erase(how, "");

    doc::Document document;
    if (!run.scenario.title.empty() || medium != doc::Medium::terminal) {
        document.emplace_back(
            doc::Heading{run.scenario.title.empty() ? run.scenario.name : run.scenario.title});
    }
    document.emplace_back(doc::Paragraph{.text = join(where, " · "), .attached = true});
    document.emplace_back(doc::Paragraph{.text = join(how, " · "), .attached = true});
    if (medium != doc::Medium::terminal) {
        document.emplace_back(
            doc::Paragraph{.text = fmt::format("{} · Linux {} · {} · fsshare {}", run.host.machine.name,
                                               run.host.machine.kernel, run.started, run.tool_version),
                           .tone = doc::Tone::faint,
                           .attached = true});
    }
    doc::Document tables;
    for (std::size_t index = 0; index < report.tables.size(); ++index) {
        add_slowdown_table(
            tables, *report.rules, report.tables[index],
            settings_of(report.rules->keys(), run.scenario, run.scenario.tables[index], settings), details,
            medium);
    }
    doc::Document summary;
    add_findings(summary, report.findings);
    add_warnings(summary, report.warnings);
    add_in_reading_order(document, std::move(summary), std::move(tables), medium);
    add_doctors_findings(document, report);
    return document;
}

}  // namespace fsshare
