#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fsshare/base/text.hpp"
#include "fsshare/views/report_view.hpp"
#include "phrases.hpp"
#include "slowdown_table.hpp"

namespace fsshare {
namespace {

/// As many as the cells have, which after a stop is fewer than the scenario asked for.
std::string rounds_done(const Report& report) {
    std::set<std::size_t> counts;
    for (const TableReport& table : report.tables) {
        for (const CellReport& cell : table.cells) {
            if (cell.verdict != Verdict::unsupported) counts.insert(cell.baseline.values.size());
        }
    }
    if (counts.size() > 1) return fmt::format("{} to {} rounds", *counts.begin(), *counts.rbegin());
    return counted(counts.empty() ? 0 : *counts.begin(), "round");
}

}  // namespace

doc::Document document_of(const Report& report, bool all_latencies) {
    const ResultHeader& run = report.run;
    std::vector<std::string> where = describe_storage(run.host);
    where.insert(where.begin(), run.scenario.name + " on " + run.host.directory);
    if (run.label != default_label(run.host)) where.push_back(run.label);
    const Fields settings = settings_of(run.scenario);
    std::vector<std::string> how{to_text(settings), rounds_done(report)};
    if (report.reads_were_cold) {
        how.emplace_back(report.has_warm_reads ? "cold where asked" : "reads were cold");
    }
    if (!report.complete) how.emplace_back("incomplete");
    std::erase(how, "");

    doc::Document document;
    if (!run.scenario.title.empty()) document.emplace_back(doc::Heading{run.scenario.title});
    document.emplace_back(doc::Paragraph{.text = join(where, " · "), .attached = true});
    document.emplace_back(doc::Paragraph{.text = join(how, " · "), .attached = true});
    for (std::size_t index = 0; index < report.tables.size(); ++index) {
        add_slowdown_table(document, report.tables[index],
                           settings_of(run.scenario, run.scenario.tables[index], settings), all_latencies);
    }
    add_findings(document, report.findings);
    add_warnings(document, report.warnings);
    return document;
}

}  // namespace fsshare
