#pragma once

#include "fsshare/experiments/common/figures.hpp"

namespace fsshare::files {

[[nodiscard]] Figures figures();

constexpr std::string_view surroundings_caption = "The surroundings of the test files";

/// Whether queues or threads may have made the calls behave otherwise than the keys suggest.
[[nodiscard]] bool has_concurrent_calls(const TableReport& table);

[[nodiscard]] std::string p99_of(const ArmReport& arm);
[[nodiscard]] doc::Text p99_text(const CellReport& cell);
[[nodiscard]] std::string free_runs_text(const ArmReport& arm);
[[nodiscard]] std::string mean_free_run_text(const ArmReport& arm);
/// `7.9 of 8`, in MiB/s.
[[nodiscard]] std::string company_rate_text(const ArmReport& arm);

}  // namespace fsshare::files
