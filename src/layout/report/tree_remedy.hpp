#pragma once

#include <optional>
#include <string>

#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// Why a copy of a scattered tree might not help, if there is such a reason.
[[nodiscard]] std::optional<std::string> reason_against_a_copy(const LayoutReport& report);
/// Why no safe command can be given for that copy, or how to get one.
[[nodiscard]] std::optional<std::string> lack_of_a_command(const LayoutReport& report);

/// The copy in name order, if the tree is scattered and neither of those stands in the way.
[[nodiscard]] std::optional<Mending> tree_remedy_for(const LayoutReport& report);

}  // namespace fsshare
