#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

// How an arm's and a cell's figures are written, in any table.

namespace fsshare {

/// The geometric mean of its values.
[[nodiscard]] std::string time_of(const ArmReport& arm, const CellReport& cell);

/// What an interval proves even without a verdict: `costs at most 6%`.
[[nodiscard]] std::string what_is_known(Interval interval);

[[nodiscard]] doc::Text ratio_text(const CellReport& cell);
[[nodiscard]] doc::Text verdict_text(const CellReport& cell);
[[nodiscard]] doc::Text ratio_and_verdict(const CellReport& cell);
[[nodiscard]] doc::Text interval_text(const CellReport& cell);
[[nodiscard]] doc::Text published_text(const CellReport& cell);
/// That its arms issue the same calls, or what would settle it.
[[nodiscard]] doc::Text remark_text(const CellReport& cell);
[[nodiscard]] doc::Text flags_text(const CellReport& cell);

/// Baseline → variant.
[[nodiscard]] doc::Text times_text(const CellReport& cell);

}  // namespace fsshare
