#pragma once

#include <string>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/render/sections.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/scenario/key.hpp"

// Short texts about a report, which its document, a comparison and a plan share.

namespace fsshare {

[[nodiscard]] std::vector<doc::Column> parameter_columns(const Fields& parameters);
[[nodiscard]] std::vector<doc::Text> parameter_texts(const Fields& parameters);

/// The keys in which two arms differ, leaving out those that merely follow another.
[[nodiscard]] std::vector<std::string> differing_keys(Keys keys, const Workload& baseline,
                                                      const Workload& variant);

/// The values of the one key that tells the arms apart, if that is a word; else `baseline` and `variant`.
[[nodiscard]] std::pair<std::string, std::string> arm_titles(Keys keys, const CellReport& cell);

/// What is the same in all arms of a scenario, and so in none of its tables: the sizes, and whatever is not
/// at its default.
[[nodiscard]] Fields settings_of(Keys keys, const Scenario& scenario);

/// What one table adds to those.
[[nodiscard]] Fields settings_of(Keys keys, const Scenario& scenario, const Table& table,
                                 const Fields& common);

/// `read: separate → interleaved`.
[[nodiscard]] std::string describe_arms(Keys keys, const Workload& baseline, const Workload& variant,
                                        const Fields& parameters);

/// `3 executions of 10 to 12 rounds`: as many as the cells have, not as the scenario asked for.
[[nodiscard]] std::string rounds_done(const Report& report);

/// Empty if the field is missing.
[[nodiscard]] std::string text_at(const Fields& fields, std::string_view name);

/// `2.08 ± 0.05`: the ratio of means with its deviation.
[[nodiscard]] std::string thesis_figure(const CellReport& cell);

/// What the ratio of a cell says of its variant: `takes 2.0× as long`, `has 0.50× as much tps`.
[[nodiscard]] std::string claim_of(const Compared& compared, double ratio);

}  // namespace fsshare
