#pragma once

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

/// A row for each cell; or, where a block size is swept with other keys, grids with the block size across.
void add_slowdown_table(doc::Document& document, const TableReport& table, const Fields& settings,
                        bool with_latencies);

}  // namespace fsshare
