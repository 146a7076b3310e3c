#pragma once

#include <string>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/report/report.hpp"

namespace fsshare {

/// One line of the answer's table.
struct CellLine {
    const Fields* parameters;
    /// Gives the values of keys that only other tables sweep.
    const CellReport* cell;
    std::vector<doc::Text> figures;
    /// Where not all lines fit, those with the most stay.
    double interest = 0;
};

struct TableLines {
    std::string heading;
    std::vector<CellLine> cells;
};

/// What a report or a comparison says first, in the order of reading.
struct FirstAnswer {
    doc::Document head;
    std::vector<std::string> findings;
    std::vector<Note> warnings;
    /// Stands between the warnings and the cells.
    doc::Document overview = {};
    /// Those of a line's `figures`.
    std::vector<doc::Column> columns = {};
    std::vector<TableLines> tables = {};
    std::vector<std::string> closing = {};
    /// How many warnings only the details have.
    std::size_t minor_warnings = 0;
};

/// On a terminal and without all details, it takes at most 40 lines, and says what it leaves out to do so.
[[nodiscard]] doc::Document document_of(FirstAnswer answer, const ReportDetails& details, doc::Medium medium);

/// Sure differences come first, the larger the sooner, and cells without a figure last.
[[nodiscard]] double interest_of(const CellReport& cell);

}  // namespace fsshare
