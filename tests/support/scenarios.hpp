#pragma once

#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/scenario/load.hpp"

namespace fsshare::test {

inline Scenario load_files_scenario(const std::string& toml, const std::vector<std::string>& overrides = {}) {
    return load_scenario({.name = "my", .origin = "my.toml", .toml = toml}, overrides,
                         std::span(&files::schema(), 1));
}

}  // namespace fsshare::test
