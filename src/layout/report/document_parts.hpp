#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsshare/layout/report/output.hpp"
#include "fsshare/render/document.hpp"

// The parts that the documents of a layout and of a diff share.

namespace fsshare {

/// The address of a map's row, exact enough to tell it from the next.
[[nodiscard]] std::string address_text(Bytes start, Bytes row);

[[nodiscard]] std::string count_text(const std::optional<std::uint64_t>& count);
[[nodiscard]] std::string score_text(const std::optional<double>& score);
[[nodiscard]] std::string cost_text(Seconds extra);

/// `b (30), c (2)`; a neighbour in the same directory is called by its name alone.
[[nodiscard]] std::string neighbours_text(const LayoutReport& report, const FileLayout& file);

/// The summary, with a column of figures for each report.
[[nodiscard]] doc::Table summary_table(
    const std::vector<std::pair<std::string, const LayoutReport*>>& reports);

/// Says that extra time is a model's, and which.
[[nodiscard]] doc::Paragraph model_note(const LayoutReport& report);

void add_remedies(doc::Document& document, const LayoutReport& report);
void add_maps(doc::Document& document, const LayoutReport& report);
void add_skipped(doc::Document& document, const std::vector<Skipped>& skipped, std::uint64_t top);

/// Says how many rows a table leaves out, if any.
void add_remainder(doc::Document& document, std::size_t shown, std::size_t all);

}  // namespace fsshare
