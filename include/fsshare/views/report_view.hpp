#pragma once

#include <string>

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/views/report_details.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Report& report, ReportDetails details = {});

/// `fsshare-report`.
[[nodiscard]] std::string json_text_of(const Report& report);

}  // namespace fsshare
