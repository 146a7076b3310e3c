#pragma once

#include "fsshare/experiments/common/ranking.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// How a figure of one file stands to the reference's.
struct Change {
    /// This file's ÷ the reference's, with a 95% interval.
    RatioEstimate quotient;
    /// Wider, so that the intervals of all compared cells hold together 95% of the time.
    std::optional<Interval> joint_interval;
    /// `slower` or `faster` only if the joint interval says so. Nothing if a side is published.
    std::optional<Verdict> verdict;
};

/// What one of the compared files has for a cell.
struct ComparedResult {
    /// Null if the file lacks the cell.
    const CellReport* cell = nullptr;
    std::optional<Change> slowdown = {};
    /// Of the variant, for equal bytes.
    std::optional<Change> time = {};
};

[[nodiscard]] std::string_view name_of_change(Verdict change);

struct ComparedCell {
    /// The keys that any of the files sweeps.
    Fields parameters;
    std::vector<ComparedResult> results;

    [[nodiscard]] std::size_t files_that_have_it() const;
};

struct ComparedTable {
    std::string name;
    std::string heading;
    std::string measure;
    std::vector<ComparedCell> cells;
    Keys keys;
};

/// A setting that is not the same for all files.
struct Difference {
    std::string what;
    std::vector<Value> values;
    /// A key of the workload, which may have the name of a fact about the disk.
    bool in_workload = false;
};

/// The reports must outlive it. The first is the reference.
struct Comparison {
    std::span<const Report> reports;
    /// The labels, numbered where they are alike.
    std::vector<std::string> names = {};
    double threshold = 0;
    std::vector<ComparedTable> tables = {};
    std::vector<Difference> differences = {};
    /// The least slowdown first.
    std::vector<Rank> ranking = {};
    std::size_t ranked_cells = 0;
    std::vector<std::string> findings = {};
    std::vector<Note> warnings = {};
};

[[nodiscard]] Comparison compare(std::span<const Report> reports);

/// Whether any of its intervals leaves out how much runs differ.
[[nodiscard]] bool has_one_execution(const Report& report);

[[nodiscard]] std::optional<RatioEstimate> quotient_of(const std::optional<Change>& change);
/// `higher`, `lower`, `same` or `inconclusive`; null if there is no verdict.
[[nodiscard]] Value name_of(const std::optional<Change>& change);

/// A control only repeats an arm of another cell, so judging it would weaken the gates and add nothing.
[[nodiscard]] bool counts_for_gates(const ComparedCell& cell, bool only_controls);

}  // namespace fsshare
