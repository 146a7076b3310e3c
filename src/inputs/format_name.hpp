#pragma once

#include <string>

#include "fsshare/os/input.hpp"

namespace fsshare {

/// The `format` member of the JSON object that the input starts with. Empty if there is none, or if it does
/// not come within `most_copied` of a pipe.
/// Throws InputError if the input is not JSON up to there.
[[nodiscard]] std::string read_format_name(Input& input, Bytes most_copied);

}  // namespace fsshare
