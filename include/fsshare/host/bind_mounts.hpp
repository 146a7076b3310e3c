#pragma once

#include <set>
#include <string>

namespace fsshare {

class File;

/// The last names of whatever is bind-mounted from that file's file system, as far as any process sees it.
[[nodiscard]] std::set<std::string> names_mounted_elsewhere(const File& file);

}  // namespace fsshare
