#pragma once

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

/// Whether queues or threads may have made the calls behave otherwise than the keys suggest.
[[nodiscard]] bool has_concurrent_calls(const TableReport& table);

/// Each arm's latencies, and the depth, file switches and stream times that it achieved.
[[nodiscard]] doc::Table calls_table(const TableReport& table);

}  // namespace fsshare
