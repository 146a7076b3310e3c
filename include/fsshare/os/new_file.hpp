#pragma once

#include <string>

namespace fsshare {

/// Throws InputError if the `--out` file exists, or its directory cannot be written.
void check_new_file(const std::string& path, bool could_append = false);

}  // namespace fsshare
