#pragma once

#include "fsshare/runner/kind.hpp"

namespace fsshare::files {

[[nodiscard]] const Kind& kind();

}  // namespace fsshare::files
