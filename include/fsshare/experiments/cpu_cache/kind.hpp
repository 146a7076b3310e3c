#pragma once

#include "fsshare/runner/kind.hpp"

namespace fsshare::cpu_cache {

[[nodiscard]] const Kind& kind();

}  // namespace fsshare::cpu_cache
