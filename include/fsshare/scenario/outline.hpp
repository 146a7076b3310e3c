#pragma once

#include <string>
#include <vector>

#include "fsshare/scenario/load.hpp"

namespace fsshare {

/// What a scenario says of itself, which is the same on every machine.
struct ScenarioOutline {
    std::string name;
    std::string title;
    std::string description;
    std::vector<std::string> tables;
};

/// Checks only that the text is TOML. Throws InputError.
[[nodiscard]] ScenarioOutline outline_of(const ScenarioText& text);

}  // namespace fsshare
