#pragma once

#include <optional>

#include "fsshare/scenario/key.hpp"
#include "fsshare/volume/volume_plan.hpp"

namespace fsshare::volumes {

/// For the schema of any kind that can run on a new file system.
[[nodiscard]] const std::vector<Key>& keys();

/// Nothing for a workload on the directory's own file system. A size of 0 is still to be chosen.
[[nodiscard]] std::optional<VolumePlan> plan_in(const Fields& workload);
/// Why those keys cannot go together, if they cannot.
[[nodiscard]] std::optional<std::string> contradiction_in(const Fields& workload);

[[nodiscard]] bool differ_in_file_system(const Fields& one, const Fields& other);
/// `xfs at age 3 and 85% full`, as far as it differs from `other`.
[[nodiscard]] std::string file_system_in(const Fields& workload, const Fields& other);

}  // namespace fsshare::volumes
