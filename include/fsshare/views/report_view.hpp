#pragma once

#include <string>

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Report& report);

/// `fsshare-report`.
[[nodiscard]] std::string json_text_of(const Report& report);

}  // namespace fsshare
