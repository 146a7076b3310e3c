#pragma once

#include <algorithm>

#include "fsshare/render/records.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/stats/ratio.hpp"

namespace fsshare {

/// Adds `ratio`, `low` and `high`, each after the prefix.
void add_estimate(Fields& record, const std::string& prefix, const std::optional<RatioEstimate>& estimate);

/// The keys that any of the tables sweeps.
template <typename Tables>
std::vector<std::string> parameters_in(const Tables& tables) {
    std::vector<std::string> names;
    for (const auto& table : tables) {
        for (const Field& field : table.cells.front().parameters) {
            if (std::ranges::count(names, field.name) == 0) names.push_back(field.name);
        }
    }
    return names;
}

/// A key that only another table sweeps still has its value here, if both arms agree on it.
[[nodiscard]] Value parameter_of(const std::string& name, const Fields& parameters, const CellReport& cell);

/// A cell as a row of CSV, with a column for each of `names`. A comparison adds columns to it.
[[nodiscard]] Fields record_of(const Report& report, const std::string& table, const std::string& measure,
                               const std::vector<std::string>& names, const Fields& parameters,
                               const CellReport& cell);

}  // namespace fsshare
