#pragma once

#include <optional>
#include <string>

#include "commands.hpp"
#include "fsshare/runner/result_file.hpp"

namespace fsshare::cli {

/// Throws InputError if the `--out` file exists, or its directory cannot be written.
void check_new_file(const std::string& path);

/// Starts the result file: `out`, or a new one in fsshare-results/. Never replaces a file; throws InputError.
[[nodiscard]] ResultWriter start_result(const std::optional<std::string>& out, const ResultHeader& header);

/// For `--append`: opens the result, or starts it if there is none, and sets `notes` to what the new
/// execution should carry. Throws InputError, and then has changed nothing.
[[nodiscard]] ResultWriter resume_result(const RunCommand& options, const ResultHeader& header,
                                         std::vector<Note>& notes);

}  // namespace fsshare::cli
