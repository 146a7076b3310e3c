#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fsshare/render/document.hpp"
#include "fsshare/report/cell_selection.hpp"
#include "fsshare/report/details.hpp"
#include "fsshare/report/figure.hpp"
#include "fsshare/report/first_answer.hpp"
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
    /// Whether the trial then timed something else than was asked, so that its pair counts for no figure.
    std::function<bool(const Host& host)> spoils = [](const Host& /*host*/) { return false; };
};

struct ExtraColumn {
    const char* title;
    std::string (*figure)(const CellReport& cell);
};

/// What a kind of experiment declares to a report.
struct Declarations {
    Keys keys = {};
    Figures figures = common_figures();
    std::vector<TrialWarning> trial_warnings = {};
    /// Those whose value in each round its findings need.
    std::vector<const char*> readings_to_keep = {};
    /// The last columns of the first answer. One that stays empty is left out.
    std::vector<ExtraColumn> extra_columns = {};
    /// How to make a run quicker, as an order in lower case.
    std::string how_to_shorten = "run fewer cells";
    bool times_single_calls = false;
};

/// What a report was made from.
struct Sources {
    const Result& result;
    const SampleIndex& index;
    /// Those that any cell has used.
    const Samples& trials;
};

/// What one kind of experiment adds to a report. As it stands, it reports its declared figures alone.
class ReportRules {
public:
    explicit ReportRules(Declarations declarations) : declared_(std::move(declarations)) {}
    ReportRules(const ReportRules&) = delete;
    ReportRules& operator=(const ReportRules&) = delete;
    virtual ~ReportRules() = default;

    [[nodiscard]] const Declarations& declared() const { return declared_; }

    /// Has the last word on a cell's figures.
    virtual void review(CellReport& /*cell*/, const PairedSamples& /*samples*/) const {}
    /// Fills in what holds for the run as a whole, once its trials' warnings are known.
    virtual void sum_up(Report& /*report*/, const Sources& /*sources*/) const {}
    /// Both directions of JSON for `Report::own`.
    virtual void store(nlohmann::ordered_json& /*json*/, const Report& /*report*/) const {}
    virtual void load(const nlohmann::ordered_json& /*json*/, Report& /*report*/) const {}

    [[nodiscard]] virtual std::vector<std::string> findings(const Report& report) const;
    /// `in_full` names the settings that are at their defaults too.
    [[nodiscard]] virtual FirstAnswer answer(const Report& report, bool in_full, doc::Medium medium) const;
    /// The doctor's warnings that can move this kind's figures by much, the weightiest first.
    [[nodiscard]] virtual std::vector<Check> weighty_checks(const Report& /*report*/) const { return {}; }
    /// Shows a table's cells with the columns of this kind.
    virtual void add_cells(doc::Document& document, const TableReport& table) const;
    /// Whether the details show the latencies of its calls without being asked.
    [[nodiscard]] virtual bool latencies_matter(const TableReport& /*table*/) const { return false; }

private:
    Declarations declared_;
};

}  // namespace fsshare
