#pragma once

#include "fsshare/runner/kind.hpp"

namespace fsshare::streams {

[[nodiscard]] const Kind& kind();

}  // namespace fsshare::streams
