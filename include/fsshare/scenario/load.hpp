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
    /// It was read from a file, which anybody may have written.
    bool is_file = false;
};

constexpr Bytes max_scenario_size = 256_KiB;

/// Which tables to run, if not all of the scenario's.
struct TableChoice {
    /// As for `--table`.
    std::vector<std::string> names = {};
    /// KEY=VALUE. With a variant, the scenario's tables give way to one that compares these arms, and a
    /// control.
    std::vector<std::string> baseline = {};
    std::vector<std::string> variant = {};
    std::optional<std::string> measure = {};
};

/// `overrides` are the KEY=VALUE arguments of `--set`. Throws InputError, with place, cause and suggestion.
[[nodiscard]] Scenario load_scenario(const ScenarioText& text, const std::vector<std::string>& overrides,
                                     std::span<const Schema> schemas, const TableChoice& choice = {});

}  // namespace fsshare
