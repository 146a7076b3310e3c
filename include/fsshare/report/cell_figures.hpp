#pragma once

#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

// The pictures of one table, for one entrant or for several.

namespace fsshare {

struct ShownCell {
    /// Empty if there is only one.
    std::string entrant;
    const Fields& parameters;
    const CellReport& cell;
};

/// The heat map, and the slowdown against the block size or whatever else is swept.
void add_overview(doc::Document& document, Keys keys, const std::vector<ShownCell>& cells,
                  const std::vector<std::string>& entrants = {});

/// Every round's samples, and the latencies of the calls.
void add_distributions(doc::Document& document, Keys keys, const std::vector<ShownCell>& cells, bool folded);

}  // namespace fsshare
