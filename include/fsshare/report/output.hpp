#pragma once

#include <string>

#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Report& report, ReportDetails details = {},
                                        doc::Medium medium = doc::Medium::terminal);

/// A row for each cell.
[[nodiscard]] doc::Records records_of(const Report& report);

/// `fsshare-report`.
[[nodiscard]] std::string json_text_of(const Report& report);

}  // namespace fsshare
