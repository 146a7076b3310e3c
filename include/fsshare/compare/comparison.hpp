#pragma once

#include "fsshare/report/report.hpp"

namespace fsshare {

/// What one of the compared files has for a cell.
struct ComparedResult {
    /// Null if the file lacks the cell.
    const CellReport* cell = nullptr;
    /// Its slowdown over the reference's. `change` judges that, unless a side is published.
    std::optional<RatioEstimate> over_reference = {};
    std::optional<Verdict> change = {};
};

/// `higher`, `lower`, `same` or `inconclusive`.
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
};

/// Geometric means over the cells that all files measured, without controls.
struct Rank {
    std::size_t file;
    double slowdown;
    /// The variants' throughput.
    std::optional<double> bytes_per_second;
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

}  // namespace fsshare
