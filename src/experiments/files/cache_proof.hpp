#pragma once

#include <vector>

#include "fsshare/report/rules.hpp"

namespace fsshare::files {

[[nodiscard]] bool meant_to_be_cold(const Measurement& trial);
[[nodiscard]] bool meant_to_be_warm(const Measurement& trial);

/// For trials whose data did not take the way past or through the cache that was asked for, or may not have.
[[nodiscard]] std::vector<TrialWarning> cache_warnings();

}  // namespace fsshare::files
