#pragma once

#include <vector>

#include "fsshare/experiments/files/target.hpp"

namespace fsshare::files {

/// What in these workloads is probably not what the user meant.
[[nodiscard]] std::vector<Note> notes_about(const std::vector<const Workload*>& setups,
                                            const std::vector<const Workload*>& actions,
                                            const Target& target);

}  // namespace fsshare::files
