#pragma once

#include <string>
#include <string_view>

#include "fsshare/result/result.hpp"

// The lines of `fsshare-result`, each with its newline.

namespace fsshare {

constexpr std::string_view result_format = "fsshare-result";

[[nodiscard]] std::string line_of(const ResultHeader& header);
[[nodiscard]] std::string line_of(const ExecutionStart& beginning);
[[nodiscard]] std::string line_of(const TrialRecord& trial);
[[nodiscard]] std::string line_of(const Inspection& inspection);
[[nodiscard]] std::string line_of(const ExecutionEnd& ending);

/// Both throw InputError.
[[nodiscard]] ResultHeader parse_header(std::string_view line);
void add_record(Result& result, std::string_view line);

}  // namespace fsshare
