#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/report/samples.hpp"

namespace fsshare {

/// A reason to distrust a trial. It flags every cell that uses the trial.
struct TrialWarning {
    std::string_view code;
    bool (*applies)(const Measurement& trial, const Host& host);
    /// What it means and what to do, given one trial that it applies to.
    std::string (*explain)(const Measurement& trial, const Host& host);
};

/// What one kind of experiment adds to a report. As it stands, it reports times alone, which also serves for
/// a kind that this program does not know.
class ReportRules {
public:
    ReportRules() = default;
    ReportRules(const ReportRules&) = delete;
    ReportRules& operator=(const ReportRules&) = delete;
    virtual ~ReportRules() = default;

    [[nodiscard]] virtual Keys keys() const { return {}; }
    [[nodiscard]] virtual std::vector<TrialWarning> trial_warnings() const { return {}; }

    /// Fills in the arm's figures that come from this kind's own readings.
    virtual void add_figures(ArmReport& /*arm*/, const ArmSamples& /*samples*/) const {}
    /// Fills in what holds for the run as a whole, once its warnings are known.
    virtual void sum_up(Report& /*report*/, const Samples& /*all*/) const {}

    /// What to do about a table in which some cells differ.
    [[nodiscard]] virtual std::string advice_for(const Cells& /*cells*/) const { return {}; }
    /// Findings that span tables.
    [[nodiscard]] virtual std::vector<std::string> findings_of(const Report& /*report*/) const { return {}; }
    /// The doctor's warnings that can move this kind's figures by much, the weightiest first.
    [[nodiscard]] virtual std::vector<Check> weighty_checks(const Report& /*report*/) const { return {}; }

    /// Shows a table's cells with the columns of this kind.
    virtual void add_cells(doc::Document& document, const TableReport& table) const;
    /// Shows whatever follows the cells, their spread and their counters.
    virtual void add_extra_tables(doc::Document& /*document*/, const TableReport& /*table*/,
                                  ReportDetails /*details*/) const {}
};

}  // namespace fsshare
