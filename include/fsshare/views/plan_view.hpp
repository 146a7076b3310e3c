#pragma once

#include <optional>
#include <string>

#include "fsshare/host/host.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/runner/plan.hpp"

namespace fsshare {

/// What `--dry-run` shows.
struct PlanPreview {
    const Scenario& scenario;
    const Plan& plan;
    PlanTotals totals;
    const Host& host;
    std::optional<Bytes> free_space;
    std::vector<Note> warnings;
};

[[nodiscard]] doc::Document document_of(const PlanPreview& preview);

/// `fsshare-plan`.
[[nodiscard]] std::string json_text_of(const PlanPreview& preview);

}  // namespace fsshare
