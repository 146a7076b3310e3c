#pragma once

#include <string>

#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Report& report, const ReportDetails& details = {},
                                        doc::Medium medium = doc::Medium::terminal);

/// A row for each cell.
[[nodiscard]] doc::Records records_of(const Report& report);

/// `fsshare-report`.
[[nodiscard]] std::string json_text_of(const Report& report);

/// For each table, under its heading and `suffix`: the spread and the latencies if they were asked for, and
/// any counters.
void add_measurements(doc::Document& document, const Report& report, const ReportDetails& details,
                      const std::string& suffix = {});
/// Throws InputError if the details ask for figures that no such report has. `name` is for the message.
void check_details(const ReportDetails& details, const ReportRules& rules, bool published,
                   const std::string& name);

}  // namespace fsshare
