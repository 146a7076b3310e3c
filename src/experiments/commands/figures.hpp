#pragma once

#include "fsshare/report/figure.hpp"

namespace fsshare::commands {

[[nodiscard]] Figures figures();

}  // namespace fsshare::commands
