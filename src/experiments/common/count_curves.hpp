#pragma once

#include "fsshare/experiments/common/storage_report.hpp"
#include "fsshare/render/document.hpp"
#include "fsshare/report/cell_selection.hpp"

namespace fsshare {

/// The cells of one search, by rising count.
struct Curve {
    const TableReport* table;
    Fields parameters;
    /// Those with a figure.
    Cells cells = {};
    /// The first that could not run, and the search's answer. Either may be null.
    const CellReport* blocked = nullptr;
    const BestCount* best = nullptr;

    [[nodiscard]] const CellReport* at(std::int64_t count) const;
    [[nodiscard]] bool is_about_a_rate() const;
    /// What people compare the counts by: a rate, a time, a stall or a command's own figure.
    [[nodiscard]] double value_of(const CellReport& cell) const;
    /// With its unit.
    [[nodiscard]] std::string text_of(double value) const;
};

[[nodiscard]] std::vector<Curve> curves_of(const Report& report);

/// A line for each curve, and for the web a plot with its intervals.
[[nodiscard]] doc::Document overview_of_counts(const Report& report);

}  // namespace fsshare
