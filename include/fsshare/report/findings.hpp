#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fsshare/report/cell_selection.hpp"

namespace fsshare {

/// The arms of a cell in plain words, for "VARIANT takes 2× as long as BASELINE".
struct Wording {
    std::string variant;
    std::string baseline;
    /// The keys whose values those words give.
    std::vector<std::string> said = {};
};

/// What a kind adds to the findings about its tables. Any function may be null.
struct OwnFindings {
    /// Those that answer the scenario's question as a whole, and others that span tables.
    std::vector<std::string> first = {};
    std::vector<std::string> later = {};
    /// Whether they say all that there is to say about the table.
    bool (*tell_all_about)(const TableReport& table) = nullptr;
    /// Whether a warning says why the cell has no figure.
    bool (*is_explained)(const CellReport& cell) = nullptr;
    /// `shared` holds the keys whose values are the same in all the cells that the sentence is about.
    std::optional<Wording> (*wording_of)(const TableReport& table, const CellReport& cell,
                                         const Fields& shared) = nullptr;
    /// Follows the sentence that gives the cell's ratio.
    std::string (*caveat_on)(const CellReport& cell) = nullptr;
    /// What to do about a table in which some cells differ.
    std::string (*advice_for)(const Cells& cells, const Host& host) = nullptr;
};

/// What the tables say and what to do, in plain sentences, the differences first. They claim no more than the
/// verdicts do.
[[nodiscard]] std::vector<std::string> findings_about_tables(const Report& report, const OwnFindings& own);

}  // namespace fsshare
