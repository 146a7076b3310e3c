#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/report/rules.hpp"

namespace fsshare {

/// A table's heading, its cells as their kind shows them, and the details that were asked for.
void add_slowdown_table(doc::Document& document, const ReportRules& rules, const TableReport& table,
                        const Fields& settings, const ReportDetails& details, doc::Medium medium);

/// For figures that have a deviation and nothing else.
void add_published_table(doc::Document& document, const TableReport& table, const Fields& settings,
                         doc::Medium medium);

/// The spread and the latencies if they were asked for, and any counters.
void add_measurements(doc::Document& document, const ReportRules& rules, const TableReport& table,
                      const ReportDetails& details);

}  // namespace fsshare
