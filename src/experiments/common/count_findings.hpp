#pragma once

#include "fsshare/report/report.hpp"

namespace fsshare {

/// The answer of each search for a count.
[[nodiscard]] std::vector<std::string> findings_about_counts(const Report& report);

/// Lines to paste: options of restic, rclone and xargs. None unless the report found the best counts for
/// them.
[[nodiscard]] std::vector<std::string> settings_to_paste(const Report& report);

}  // namespace fsshare
