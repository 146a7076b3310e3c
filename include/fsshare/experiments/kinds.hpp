#pragma once

#include <span>
#include <string_view>

#include "fsshare/report/report.hpp"
#include "fsshare/runner/kind.hpp"

namespace fsshare {

[[nodiscard]] std::span<const Schema> all_schemas();

/// For a scenario that was loaded with those schemas.
[[nodiscard]] const Kind& kind_of(const Scenario& scenario);

/// A kind that this program does not know gets plain rules, so that its times can still be shown.
[[nodiscard]] const ReportRules& rules_of(std::string_view kind);

/// By the rules of the result's kind.
[[nodiscard]] Report analyse(const Result& result);

}  // namespace fsshare
