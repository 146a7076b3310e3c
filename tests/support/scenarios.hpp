#pragma once

#include "fsshare/experiments/cpu_cache/experiment.hpp"
#include "fsshare/experiments/files/workload.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/scenario/load.hpp"

namespace fsshare::test {

inline Scenario load_files_scenario(const std::string& toml, const std::vector<std::string>& overrides = {}) {
    return load_scenario({.name = "my", .origin = "my.toml", .toml = toml}, overrides, all_schemas());
}

}  // namespace fsshare::test
