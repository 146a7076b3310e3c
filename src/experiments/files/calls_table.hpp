#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare::files {

/// Whether queues or threads may have made the calls behave otherwise than the keys suggest.
[[nodiscard]] bool has_concurrent_calls(const TableReport& table);

/// Each arm's latencies, and the depth, file switches and stream times that it achieved.
[[nodiscard]] doc::Table calls_table(const TableReport& table);

}  // namespace fsshare::files
