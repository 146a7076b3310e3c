#pragma once

#include <string>
#include <vector>

#include "fsshare/scenario/scenario.hpp"

namespace fsshare::files {

struct FioJob {
    /// Safe as a file name, and ends in `.fio`.
    std::string name;
    std::string text;
};

struct FioExport {
    std::vector<FioJob> jobs;
    /// Why some arms have none.
    std::vector<std::string> left_out;
};

/// A job file for each distinct trial. Each makes and removes its own files.
/// Throws InputError for a scenario of another kind.
[[nodiscard]] FioExport export_to_fio(const Scenario& scenario);

}  // namespace fsshare::files
