#pragma once

#include <optional>
#include <string>

#include "fsshare/runner/result_file.hpp"

namespace fsshare::cli {

/// Starts the result file: `out`, or a new one in fsshare-results/. Never replaces a file; throws InputError.
[[nodiscard]] ResultWriter start_result(const std::optional<std::string>& out, const ResultHeader& header);

}  // namespace fsshare::cli
