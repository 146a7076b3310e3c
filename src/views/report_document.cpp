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

/// The sizes that hold for the whole report, and so appear in no table.
std::string fixed_sizes(const Report& report) {
    Fields fixed;
    for (const char* key : {"files", "file_size", "block_size"}) {
        std::set<std::string> values;
        for (const TableReport& table : report.tables) {
            for (const CellReport& cell : table.cells) {
                for (const ArmReport* arm : {&cell.baseline, &cell.variant}) {
                    if (const Value* value = arm->workload.find(key)) values.insert(to_text(*value));
                }
            }
        }
        if (values.size() == 1) fixed.set(key, *values.begin());
    }
    return to_text(fixed);
}

}  // namespace

doc::Document document_of(const Report& report) {
    const ResultHeader& run = report.run;
    std::vector<std::string> where = describe_storage(run.host);
    where.insert(where.begin(), run.scenario.name + " on " + run.host.directory);
    if (run.label != default_label(run.host)) where.push_back(run.label);
    std::vector<std::string> how{fixed_sizes(report), rounds_done(report)};
    if (report.reads_were_cold) how.emplace_back("reads were cold");
    if (!report.complete) how.emplace_back("incomplete");
    std::erase(how, "");

    doc::Document document;
    if (!run.scenario.title.empty()) document.emplace_back(doc::Heading{run.scenario.title});
    document.emplace_back(doc::Paragraph{.text = join(where, " · "), .attached = true});
    document.emplace_back(doc::Paragraph{.text = join(how, " · "), .attached = true});
    for (const TableReport& table : report.tables) add_slowdown_table(document, table);

    if (!report.findings.empty()) {
        doc::List findings;
        for (const std::string& finding : report.findings) findings.items.push_back({.text = finding});
        document.emplace_back(doc::Heading{"Findings"});
        document.emplace_back(std::move(findings));
    }
    add_warnings(document, report.warnings);
    return document;
}

}  // namespace fsshare
