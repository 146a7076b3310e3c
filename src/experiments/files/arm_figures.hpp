#pragma once

#include "fsshare/experiments/common/figures.hpp"
#include "fsshare/experiments/volumes/figures.hpp"

namespace fsshare::files {

using volumes::free_runs_text;
using volumes::mean_free_run_text;
using volumes::surroundings_caption;

[[nodiscard]] Figures figures();

/// Whether queues or threads may have made the calls behave otherwise than the keys suggest.
[[nodiscard]] bool has_concurrent_calls(const TableReport& table);

[[nodiscard]] std::string p99_of(const ArmReport& arm);
[[nodiscard]] doc::Text p99_text(const CellReport& cell);
/// `7.9 of 8`, in MiB/s.
[[nodiscard]] std::string company_rate_text(const ArmReport& arm);

}  // namespace fsshare::files
