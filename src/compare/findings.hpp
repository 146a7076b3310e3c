#pragma once

#include "fsshare/compare/comparison.hpp"

namespace fsshare {

[[nodiscard]] std::vector<std::string> findings_of(const Comparison& comparison);

/// Those of each file under its name, and those about comparing them.
[[nodiscard]] std::vector<Note> warnings_of(const Comparison& comparison);

}  // namespace fsshare
