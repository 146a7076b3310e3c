#pragma once

#include "fsshare/base/fields.hpp"
#include "fsshare/storage/place.hpp"

namespace fsshare::commands {

/// Flushes the files under each path and takes them out of the page cache, without reading or changing them.
/// Returns the readings that say how far that worked. Throws SystemError for a path that is missing.
[[nodiscard]] Fields make_cold(const Texts& paths);

/// False for a path that does not exist yet.
[[nodiscard]] bool is_on_another_disk(const std::string& path, const Place& place);

}  // namespace fsshare::commands
