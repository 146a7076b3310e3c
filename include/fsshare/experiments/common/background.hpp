#pragma once

#include <string>

#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

/// `8 writers and 2 readers`. Empty if the arm has no threads in the background.
[[nodiscard]] std::string background_threads_of(const Workload& workload);

}  // namespace fsshare
