#pragma once

#include "fsshare/runner/kind.hpp"

namespace fsshare::commands {

[[nodiscard]] const Kind& kind();

}  // namespace fsshare::commands
