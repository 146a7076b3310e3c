#pragma once

#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/first_answer.hpp"

// The parts from which a kind puts its first answer together.

namespace fsshare {

/// What the head of an answer says about a run, in a few words each.
struct Circumstances {
    std::vector<std::string> place = {};
    std::vector<std::string> outcome = {};
    /// They stand before the scenario's.
    std::vector<std::string> settings = {};
};

[[nodiscard]] doc::Document head_of(const Report& report, const Circumstances& circumstances, bool in_full,
                                    doc::Medium medium);

/// With findings and warnings, but no cells.
[[nodiscard]] FirstAnswer answer_under(doc::Document head, const Report& report);

/// Shows both arms of a cell that compares times.
struct ArmsColumn {
    const char* title = "each takes";
    doc::Text (*text)(const CellReport& cell) = times_text;
};

void add_cell_lines(FirstAnswer& answer, const Report& report, ArmsColumn arms);

}  // namespace fsshare
