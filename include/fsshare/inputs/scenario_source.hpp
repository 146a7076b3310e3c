#pragma once

#include <string>
#include <vector>

#include "fsshare/scenario/load.hpp"

namespace fsshare {

/// A file, or else the shipped scenario of that name. Throws InputError.
[[nodiscard]] ScenarioText find_scenario(const std::string& path_or_name);
[[nodiscard]] ScenarioText find_shipped_scenario(const std::string& name);

/// Loads it with the keys of every kind of experiment that this program has.
[[nodiscard]] Scenario load(const ScenarioText& text, const std::vector<std::string>& overrides = {},
                            const TableChoice& choice = {});

}  // namespace fsshare
