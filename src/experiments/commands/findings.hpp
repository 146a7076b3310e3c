#pragma once

#include <string>
#include <vector>

#include "fsshare/report/report.hpp"

namespace fsshare::commands {

/// Whether it compares the same commands alone and together, by the clock.
[[nodiscard]] bool is_alone_against_together(const TableReport& table);

/// For those tables: the slowdown, its cause, and both sides of each remedy.
[[nodiscard]] std::vector<std::string> findings_about_company(const Report& report);

}  // namespace fsshare::commands
