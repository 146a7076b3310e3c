#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>

#include "fsshare/scenario/scenario.hpp"

namespace fsshare {

/// All of a scenario but its seed and its tables, as results and reports hold it.
[[nodiscard]] nlohmann::ordered_json settings_json(const Scenario& scenario);

/// Reads those settings back, and the workloads of the same document.
class StoredScenario {
public:
    explicit StoredScenario(const nlohmann::ordered_json& settings);

    /// Without tables.
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    /// With its sizes as sizes, which JSON cannot tell from counts.
    [[nodiscard]] Fields fields(const nlohmann::ordered_json& object) const;

private:
    std::set<std::string> sizes_;
    std::set<std::string> shares_;
    Scenario scenario_;
};

}  // namespace fsshare
