#pragma once

#include <string>
#include <string_view>

#include "fsshare/report/report.hpp"

namespace fsshare {

constexpr std::string_view report_format = "fsshare-report";
constexpr int report_version = 1;

using RulesOfKind = const ReportRules& (*)(std::string_view kind);

/// Reads `fsshare-report` back. `name` is for errors. Throws InputError.
[[nodiscard]] Report parse_report(std::string_view text, const std::string& name, RulesOfKind rules_of);

}  // namespace fsshare
