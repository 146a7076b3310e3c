#pragma once

#include <optional>
#include <string>

#include "fsshare/layout/report/layout_report.hpp"

namespace fsshare {

/// Whether the jumps that mending would remove add enough to the file's read time.
[[nodiscard]] bool is_worth_mending(const LayoutReport& report, const FileLayout& file);

// Each gives a sentence if there is a reason to give no command.
[[nodiscard]] std::optional<std::string> reason_not_to_mend(const LayoutReport& report,
                                                            const FileLayout& file);
[[nodiscard]] std::optional<std::string> reason_not_to_mend_the_tree(const LayoutReport& report);

/// Sets the calls of `mend` for the `top` worst files, for a scattered tree, and for everything.
void find_remedies(LayoutReport& report);

/// What it needs and its cautions, as one text.
[[nodiscard]] std::string terms_of(const Mending& remedy);

}  // namespace fsshare
