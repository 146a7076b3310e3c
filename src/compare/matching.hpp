#pragma once

#include "fsshare/compare/comparison.hpp"

namespace fsshare {

/// Lines up the tables of several reports by name, and their cells by the keys that any of them sweeps.
[[nodiscard]] std::vector<ComparedTable> match_tables(std::span<const Report> reports);

/// What is not the same for all files: their storage, machine, run keys, and the workloads of matched cells.
[[nodiscard]] std::vector<Difference> differences_between(std::span<const Report> reports,
                                                          const std::vector<ComparedTable>& tables);

}  // namespace fsshare
