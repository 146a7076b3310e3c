#pragma once

#include <span>
#include <string>
#include <vector>

#include "fsshare/scenario/key.hpp"
#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

struct ScenarioText {
    std::string name;
    /// What an error calls it: the path, as the user typed it.
    std::string origin;
    std::string toml;
};

constexpr Bytes max_scenario_size = 256_KiB;

/// `overrides` are the KEY=VALUE arguments of `--set`. Throws InputError, with place, cause and suggestion.
[[nodiscard]] Scenario load_scenario(const ScenarioText& text, const std::vector<std::string>& overrides,
                                     std::span<const Schema> schemas);

}  // namespace fsshare
