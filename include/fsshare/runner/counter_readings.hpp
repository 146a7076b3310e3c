#pragma once

#include "fsshare/base/fields.hpp"
#include "fsshare/base/note.hpp"
#include "fsshare/os/perf_counters.hpp"

namespace fsshare {

/// Adds each count, divided by `units`, to a trial's readings; null for one that is unavailable. The parts of
/// `topdown` become shares of their sum.
void add_counts(Fields& readings, const std::vector<std::string>& names,
                const std::vector<std::optional<double>>& counts, double units = 1);

/// Says which of these counters cannot be had here, and why.
[[nodiscard]] std::vector<Note> check_counters(const std::vector<std::string>& names);

}  // namespace fsshare
