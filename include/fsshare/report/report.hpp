#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/result/result.hpp"
#include "fsshare/scenario/key.hpp"
#include "fsshare/stats/ratio.hpp"
#include "fsshare/stats/spread.hpp"

namespace fsshare {

class ReportRules;

/// One client of an arm. Its rank is its place among them.
struct ClientTime {
    std::string host;
    /// The median of its trials, and the quickest.
    double seconds = 0;
    double least_seconds = 0;
};

struct ArmReport {
    Workload workload;
    /// Of what its cell compares, paired by position with the other arm's.
    std::vector<double> values = {};
    /// Those from before the last change of speed, which count for no figure.
    std::vector<double> earlier_values = {};
    std::optional<Spread> spread = {};
    /// By the names that their declarations give them, and those of `counters`.
    Fields figures = {};
    /// The readings of each round behind a few of those. A stored report does not have them.
    std::map<std::string, std::vector<double>> readings = {};
    /// Shares of its calls, and the seconds within which they returned, as far as their number can tell.
    std::vector<std::pair<double, double>> percentiles = {};
    /// With several threads: the seconds of each in every round.
    std::vector<std::vector<double>> streams = {};
    std::vector<ClientTime> clients = {};

    /// The figures of a group, by the rest of their names.
    [[nodiscard]] Fields group(std::string_view name) const;
    /// Whether any figure of that group is known.
    [[nodiscard]] bool has(std::string_view group) const;
};

/// The medians of the first thread to end and of the last. Which one wins changes from round to round, so a
/// thread's own median would hide the unfairness.
[[nodiscard]] std::optional<Interval> stream_ends(const ArmReport& arm);

struct CellReport {
    Fields parameters;
    ArmReport baseline;
    ArmReport variant;
    std::optional<RatioEstimate> estimate = {};
    Verdict verdict = Verdict::inconclusive;
    /// Why there is no estimate.
    std::optional<std::string> reason = {};
    /// Both arms issue the same calls.
    bool control = false;
    /// Codes of the warnings that touch this cell.
    std::vector<std::string> flags = {};
    /// Those of them that could have changed its verdict.
    std::vector<std::string> weighty_flags = {};
    /// How many of the values each execution gave, and which those were.
    std::vector<std::size_t> rounds = {};
    std::vector<ExecutionId> executions = {};
    std::optional<RatioOfMeans> ratio_of_means = {};
    /// For an inconclusive cell: about how many more rounds it needs, or executions if it has several.
    std::optional<std::size_t> samples_to_settle = {};
    /// Why the variant is slower, for a kind that has evidence of that.
    std::optional<std::string> cause = {};
    /// For a variant with a remedy: what that costs others, and how to apply it.
    Fields remedy = {};
    /// How many pairs the estimate leaves out, as it rests on the middle ones.
    std::size_t trimmed = 0;
    /// Whether each pair used the same setups as the one before. Empty if none did.
    std::vector<bool> repeats = {};
    Compared compared = {};
    /// How many pairs were left out as spoiled. A stored report does not say.
    std::size_t spoiled = 0;

    [[nodiscard]] bool differs() const { return verdict == Verdict::slower || verdict == Verdict::faster; }
};

/// The value of one of the cell's arms, as a geometric mean. The two arms' differ by exactly its ratio.
[[nodiscard]] double typical_value_of(const ArmReport& arm, const CellReport& cell);

/// By execution. Pairs from the same setups are one round.
[[nodiscard]] std::vector<std::size_t> whole_rounds_of(const CellReport& cell);
[[nodiscard]] std::size_t count_repeats(const CellReport& cell);

/// What an unclear cell shows if its ratio is no answer to its question. Empty for all others.
[[nodiscard]] std::string_view instead_of_a_verdict(const CellReport& cell);

/// Of a cell whose figures are all from before the last change of speed.
constexpr const char* earlier_speed_flag = "earlier_speed"_code;
/// Of a cell whose rounds are all from a slow state that may not have lasted.
constexpr const char* speed_in_doubt_flag = "speed_in_doubt"_code;

/// Smaller effects are told, but get no advice.
constexpr double least_effect_to_act_on = 0.1;
[[nodiscard]] bool is_worth_acting_on(double ratio);

struct TableReport {
    std::string name;
    std::string title;
    std::string measure;
    std::vector<CellReport> cells;
    /// The workload keys of its kind of experiment.
    Keys keys = {};

    [[nodiscard]] const std::string& heading() const { return title.empty() ? name : title; }
};

struct Report {
    /// The header of the result that this reports on.
    ResultHeader run;
    bool complete = false;
    std::vector<Note> warnings = {};
    std::vector<TableReport> tables = {};
    std::vector<std::string> findings = {};
    /// For figures that others measured: their source and machine. Such a report has no host and no values.
    std::optional<std::string> published = {};
    /// Those of its kind of experiment. Never null in a report that was analysed or read.
    const ReportRules* rules = nullptr;
    /// What those add about the run as a whole.
    std::any own = {};
};

/// Depends on the stored result alone.
[[nodiscard]] Report analyse(const Result& result, const ReportRules& rules);

/// Takes cells out of a report that is being made, and the tables that this empties.
void leave_out(Report& report, const std::function<bool(const TableReport&, const CellReport&)>& is_left_out);

/// The warnings that could have changed a verdict, or that say that the result is not whole.
[[nodiscard]] std::vector<Note> weighty_warnings(const Report& report);

[[nodiscard]] std::vector<Note> minor_warnings(std::vector<Note> all, const std::vector<Note>& weighty);

}  // namespace fsshare
