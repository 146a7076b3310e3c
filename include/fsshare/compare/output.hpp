#pragma once

#include "fsshare/compare/comparison.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"
#include "fsshare/report/details.hpp"

namespace fsshare {

[[nodiscard]] doc::Document document_of(const Comparison& comparison, const ReportDetails& details = {},
                                        doc::Medium medium = doc::Medium::terminal);

/// A row for each cell of each file.
[[nodiscard]] doc::Records records_of(const Comparison& comparison);

/// `fsshare-comparison`.
[[nodiscard]] std::string json_text_of(const Comparison& comparison);

}  // namespace fsshare
