#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare::files {

/// Where `clients` is swept: at how many the total stops growing.
[[nodiscard]] std::vector<std::string> scaling_findings(const Report& report);

/// A straggler if there is one, and what the figures of clients cannot prove.
[[nodiscard]] std::vector<std::string> client_findings(const Report& report);

/// `0.8 s – 1.1 s`: the variant's quickest and slowest client. Empty without several.
[[nodiscard]] std::string spread_of_clients(const CellReport& cell);

}  // namespace fsshare::files
