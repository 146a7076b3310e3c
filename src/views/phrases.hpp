#pragma once

#include <string>
#include <vector>

#include "fsshare/analysis/report.hpp"
#include "fsshare/render/document.hpp"

// The short texts that several views share.

namespace fsshare {

/// `file size` for `file_size`.
[[nodiscard]] std::string column_title(std::string name);

[[nodiscard]] std::vector<doc::Column> parameter_columns(const Fields& parameters);
[[nodiscard]] std::vector<doc::Text> parameter_texts(const Fields& parameters);

/// The keys in which two arms differ, leaving out those that merely follow another.
[[nodiscard]] std::vector<std::string> differing_keys(const Workload& baseline, const Workload& variant);

/// The values of the one key that tells the arms apart, if that is a word; else `baseline` and `variant`.
[[nodiscard]] std::pair<std::string, std::string> arm_titles(const CellReport& cell);

/// What is the same in all arms of a scenario, and so in none of its tables: the sizes, and whatever is not
/// at its default.
[[nodiscard]] Fields settings_of(const Scenario& scenario);

/// What one table adds to those.
[[nodiscard]] Fields settings_of(const Scenario& scenario, const Table& table, const Fields& common);

/// `read: separate → interleaved`.
[[nodiscard]] std::string describe_arms(const Workload& baseline, const Workload& variant,
                                        const Fields& parameters);

/// The directory, or the machine for a run that uses no storage.
[[nodiscard]] std::string place_of(const Host& host);

/// `ext4 · sdb1 · readahead 128 KiB`, in parts.
[[nodiscard]] std::vector<std::string> describe_storage(const Host& host);

/// `3 executions of 10 to 12 rounds`: as many as the cells have, not as the scenario asked for.
[[nodiscard]] std::string rounds_done(const Report& report);

/// Empty if the field is missing.
[[nodiscard]] std::string text_at(const Fields& fields, std::string_view name);
[[nodiscard]] bool is_block_key(std::string_view name);

/// Puts the summary where the reader looks first.
void add_in_reading_order(doc::Document& document, doc::Document summary, doc::Document details,
                          doc::Medium medium);

/// `2.08 ± 0.05`: the ratio of means with its deviation.
[[nodiscard]] std::string thesis_figure(const CellReport& cell);

/// Each adds a heading and a list, unless the list is empty.
void add_findings(doc::Document& document, const std::vector<std::string>& findings,
                  const char* heading = "Findings");
void add_warnings(doc::Document& document, const std::vector<Note>& warnings);
void add_checks(doc::Document& document, const std::vector<Check>& checks, const char* heading);

}  // namespace fsshare
