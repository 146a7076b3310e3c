#pragma once

#include <span>

#include "fsshare/scenario/key.hpp"

namespace fsshare::cli {

/// Of every kind of experiment that this program has.
[[nodiscard]] std::span<const Schema> all_schemas();

}  // namespace fsshare::cli
