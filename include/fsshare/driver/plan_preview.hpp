#pragma once

#include <optional>
#include <string>

#include "fsshare/host/host.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/render/records.hpp"
#include "fsshare/runner/plan.hpp"
#include "fsshare/storage/probe.hpp"

namespace fsshare {

/// What `--dry-run` shows.
struct PlanPreview {
    const Scenario& scenario;
    const Plan& plan;
    PlanTotals totals;
    const Host& host;
    std::optional<Bytes> free_space;
    std::vector<Note> warnings;
    std::optional<ProbeCost> probe;
};

/// One for each directory.
struct PlanPreviews {
    std::vector<PlanPreview> plans;
    /// The warnings of all the plans together.
    std::vector<Note> warnings;

    void add(PlanPreview plan);
};

[[nodiscard]] doc::Document document_of(const PlanPreviews& previews, doc::Medium medium);

/// A row for each cell in each directory.
[[nodiscard]] doc::Records records_of(const PlanPreviews& previews);

/// `fsshare-plan` of the first directory, with the others' in `other_directories`.
[[nodiscard]] std::string json_text_of(const PlanPreviews& previews);

/// For a course other than `rounds`: `searches for at most 2 min, and may write …`.
[[nodiscard]] std::string outlook_of(const Scenario& scenario, const PlanTotals& totals,
                                     const std::string& directory);

}  // namespace fsshare
