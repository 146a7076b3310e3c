#pragma once

namespace fsshare {

/// The release of this program, as `1.2.3`.
[[nodiscard]] const char* tool_version();

}  // namespace fsshare
