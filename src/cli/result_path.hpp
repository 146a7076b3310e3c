#pragma once

#include <optional>
#include <string>

#include "fsshare/runner/result_file.hpp"

namespace fsshare::cli {

/// Throws InputError if the `--out` file exists, or its directory cannot be written.
void check_new_file(const std::string& path);

/// Starts the result file: `out`, or a new one in fsshare-results/. Never replaces a file; throws InputError.
[[nodiscard]] ResultWriter start_result(const std::optional<std::string>& out, const ResultHeader& header);

}  // namespace fsshare::cli
