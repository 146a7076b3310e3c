#pragma once

#include "fsshare/base/fields.hpp"
#include "fsshare/os/usage.hpp"

namespace fsshare {

/// Adds what the process used between two moments to a trial's readings.
void add_usage(Fields& readings, const Usage& before, const Usage& after,
               std::optional<std::int64_t> migrations);

}  // namespace fsshare
