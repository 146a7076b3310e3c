#pragma once

#include <string>

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

/// Tables of latencies appear where calls were concurrent, and everywhere with `all_latencies`.
[[nodiscard]] doc::Document document_of(const Report& report, bool all_latencies = false);

/// `fsshare-report`.
[[nodiscard]] std::string json_text_of(const Report& report);

}  // namespace fsshare
