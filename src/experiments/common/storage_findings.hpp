#pragma once

#include "fsshare/report/samples.hpp"

// What the storage itself did to a run: a cache of its own, and changes of its speed.

namespace fsshare {

/// The least trusted state among the executions, with the largest size.
[[nodiscard]] DiskCache disk_cache_of(const Result& result);

/// Takes the figure away from a cell whose reads came from the disk's own cache.
void withhold_if_cached(CellReport& cell, const PairedSamples& samples);
[[nodiscard]] bool is_withheld(const CellReport& cell);

void warn_about_storage(Report& report, const Result& result, const SampleIndex& index);

/// Puts a cache that was not outrun before all other findings, and changes of speed after the first.
void add_storage_findings(std::vector<std::string>& findings, const Report& report);

}  // namespace fsshare
