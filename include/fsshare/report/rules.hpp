#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/report/figure.hpp"
#include "fsshare/report/samples.hpp"

namespace fsshare {

/// A reason to distrust a trial. It flags every cell that uses the trial.
struct TrialWarning {
    std::string_view code;
    std::function<bool(const Measurement& trial, const Host& host)> applies;
    /// What it means and what to do, given one trial that it applies to.
    std::function<std::string(const Measurement& trial, const Host& host)> explain;
    /// The share by which it can have moved that trial's time. Without this, any share is possible.
    std::function<double(const Measurement& trial, const Host& host)> largest_effect = nullptr;
    /// The trial timed something else than was asked, so its pair counts for no figure.
    bool spoils = false;
};

/// The arms of a cell in plain words, for "VARIANT takes 2× as long as BASELINE".
struct Wording {
    std::string variant;
    std::string baseline;
    /// The keys whose values those words give.
    std::vector<std::string> said = {};
};

struct ExtraColumn {
    const char* title;
    std::string (*figure)(const CellReport& cell);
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

    [[nodiscard]] virtual Figures figures() const { return common_figures(); }
    /// Those whose value in each round its findings need.
    [[nodiscard]] virtual std::vector<const char*> readings_to_keep() const { return {}; }
    /// Fills in what holds for the run as a whole, once its warnings are known.
    virtual void sum_up(Report& /*report*/, const Samples& /*all*/) const {}

    /// `shared` holds the keys whose values are the same in all the cells that the sentence is about.
    [[nodiscard]] virtual std::optional<Wording> wording_of(const TableReport& /*table*/,
                                                            const CellReport& /*cell*/,
                                                            const Fields& /*shared*/) const {
        return {};
    }
    /// What to do about a table in which some cells differ.
    [[nodiscard]] virtual std::string advice_for(const Cells& /*cells*/, const Report& /*report*/) const {
        return {};
    }
    /// How to make a run quicker, as an order in lower case.
    [[nodiscard]] virtual std::string how_to_shorten() const { return "run fewer cells"; }
    /// Findings that answer the scenario's question as a whole, and so come first.
    [[nodiscard]] virtual std::vector<std::string> leading_findings(const Report& /*report*/) const {
        return {};
    }
    /// Whether those say all that there is to say about the table.
    [[nodiscard]] virtual bool has_findings_about(const TableReport& /*table*/) const { return false; }
    /// Other findings that span tables.
    [[nodiscard]] virtual std::vector<std::string> findings_of(const Report& /*report*/) const { return {}; }
    /// The doctor's warnings that can move this kind's figures by much, the weightiest first.
    [[nodiscard]] virtual std::vector<Check> weighty_checks(const Report& /*report*/) const { return {}; }

    /// Shows a table's cells with the columns of this kind.
    virtual void add_cells(doc::Document& document, const TableReport& table) const;
    /// The last columns of the first answer. One that stays empty is left out.
    [[nodiscard]] virtual std::vector<ExtraColumn> extra_columns() const { return {}; }
    [[nodiscard]] virtual bool times_single_calls() const { return false; }
    /// Whether the details show their latencies without being asked.
    [[nodiscard]] virtual bool latencies_matter(const TableReport& /*table*/) const { return false; }
};

}  // namespace fsshare
