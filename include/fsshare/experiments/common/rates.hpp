#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

// The rate of an arm that moves data stands in for its time in answers and rankings.

namespace fsshare {

constexpr const char* rate_figure = "bytes_per_second";

[[nodiscard]] std::optional<double> rate_of(const ArmReport& arm);
/// MiB/s, without the unit.
[[nodiscard]] std::string bare_rate(const ArmReport& arm);
/// Baseline → variant.
[[nodiscard]] doc::Text rates_text(const CellReport& cell);

/// A variant that moves twice the bytes takes twice as long without being any slower. Empty for equal work.
[[nodiscard]] std::string about_unequal_work(const CellReport& cell);

}  // namespace fsshare
