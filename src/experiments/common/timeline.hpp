#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// Fills in the timeline of the last execution, and its changes of speed.
void add_timeline(Report& report, const Result& result);

[[nodiscard]] std::vector<std::string> findings_about_timeline(const Report& report);

/// Speed over time: bars for a terminal, and a plot for the web.
[[nodiscard]] doc::Document overview_of_timeline(const Report& report);

void to_json(nlohmann::ordered_json& json, const TimelinePoint& point);
void from_json(const nlohmann::ordered_json& json, TimelinePoint& point);

}  // namespace fsshare
