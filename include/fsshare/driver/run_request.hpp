#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/runner/kind.hpp"

namespace fsshare {

/// Where to run a scenario, and where its results go.
struct RunRequest {
    /// Without any, the working directory.
    std::vector<std::string> directories;
    std::vector<std::string> labels;
    std::optional<std::string> out;
    bool append = false;
    bool keep = false;
    /// Takes the place of the kind's own. It is called once for each directory, in their order.
    ExperimentMaker make_experiment;
};

}  // namespace fsshare
