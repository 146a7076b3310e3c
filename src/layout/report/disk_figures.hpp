#pragma once

#include "fsshare/layout/report/layout_report.hpp"
#include "fsshare/render/document.hpp"

namespace fsshare {

/// A picture of each volume of each report, under its title. All have one scale, and a file has one colour.
void add_disk_pictures(doc::Document& document,
                       const std::vector<std::pair<std::string, const LayoutReport*>>& reports);

}  // namespace fsshare
