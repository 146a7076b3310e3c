#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare::files {

/// Lines for each arm; or, where a block size is swept with other keys, grids with the block size across.
void add_cells(doc::Document& document, const TableReport& table);

}  // namespace fsshare::files
