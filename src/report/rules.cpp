#include "fsshare/report/rules.hpp"

#include "fsshare/report/answer.hpp"
#include "fsshare/report/cell_texts.hpp"
#include "fsshare/report/findings.hpp"
#include "fsshare/report/phrases.hpp"

namespace fsshare {
namespace {

using doc::Align;
using doc::Text;

/// A cell takes one line.
doc::Table timed_rows_of(const TableReport& table) {
    doc::Table rows{.columns = parameter_columns(table.cells.front().parameters), .rows = {}};
    const std::size_t parameters = rows.columns.size();
    rows.columns.insert(rows.columns.end(), {{.title = "baseline"},
                                             {.title = "variant"},
                                             {.title = "slowdown", .align = Align::left},
                                             {.title = "95%", .align = Align::left},
                                             {.title = "", .align = Align::left, .fit = doc::Fit::drop},
                                             {.title = "", .align = Align::left}});
    for (const CellReport& cell : table.cells) {
        std::vector<Text>& row = rows.rows.emplace_back(parameter_texts(cell.parameters));
        row.resize(parameters);
        row.insert(row.end(), {{.text = time_of(cell.baseline, cell)},
                               {.text = time_of(cell.variant, cell)},
                               ratio_and_verdict(cell),
                               interval_text(cell),
                               remark_text(cell),
                               flags_text(cell)});
    }
    return rows;
}

}  // namespace

std::vector<std::string> ReportRules::findings(const Report& report) const {
    return findings_about_tables(report, {});
}

FirstAnswer ReportRules::answer(const Report& report, bool in_full, doc::Medium medium) const {
    FirstAnswer answer =
        answer_under(head_of(report, {.outcome = {rounds_done(report)}}, in_full, medium), report);
    add_cell_lines(answer, report, {});
    return answer;
}

void ReportRules::add_cells(doc::Document& document, const TableReport& table) const {
    document.emplace_back(timed_rows_of(table));
}

}  // namespace fsshare
