#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/report/samples.hpp"

namespace fsshare {

class StoredScenario;

/// Finds the answer of each search, and leaves out the counts that it did not try.
void find_best_counts(Report& report, const SampleIndex& index);

/// Of a count that keeps up: whether it had writers, and was never watched for as long as a commit may take
/// to come.
[[nodiscard]] bool was_watched_too_briefly(const CellReport& cell);
[[nodiscard]] bool is_confirmed(const CellReport& cell, const Scenario& scenario);

void to_json(nlohmann::ordered_json& json, const BestCount& best);
[[nodiscard]] BestCount best_count_of(const nlohmann::ordered_json& json, const StoredScenario& settings);

}  // namespace fsshare
