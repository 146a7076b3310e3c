#pragma once

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/views/report_view.hpp"

namespace fsshare {

/// A row for each cell; or, where a block size is swept with other keys, grids with the block size across.
void add_slowdown_table(doc::Document& document, const TableReport& table, const Fields& settings,
                        ReportDetails details, doc::Medium medium);

/// For figures that have a deviation and nothing else.
void add_published_table(doc::Document& document, const TableReport& table, const Fields& settings,
                         doc::Medium medium);

}  // namespace fsshare
