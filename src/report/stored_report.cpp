#include "fsshare/report/stored_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/json_reader.hpp"
#include "fsshare/doctor/check_json.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/scenario/scenario_json.hpp"

namespace fsshare {
namespace {

/// A figure is looked for among all.
constexpr std::size_t most_figures = 1000;

std::optional<double> number(const Json& object, const char* name) {
    return optional_member<double>(object, name);
}

const Json& member(const Json& object, const char* name) {
    static const Json missing;
    const auto found = object.find(name);
    return found != object.end() ? *found : missing;
}

std::optional<Interval> interval_of(const Json& json, const char* low_name = "low",
                                    const char* high_name = "high") {
    const auto low = number(json, low_name);
    const auto high = number(json, high_name);
    return low && high ? std::optional(Interval{.low = *low, .high = *high}) : std::nullopt;
}

std::optional<Bootstrapped> bootstrapped(const Json& arm, const std::string& name) {
    const auto value = number(arm, name.c_str());
    if (!value) return std::nullopt;
    return Bootstrapped{.value = *value,
                        .interval = interval_of(arm, (name + "_low").c_str(), (name + "_high").c_str())};
}

/// All that is no other part of an arm, so that the figures of a later release are kept too.
Fields figures_in(const Json& arm, Figures declared) {
    constexpr std::array other_parts{"workload", "values", "earlier_values",    "streams",
                                     "clients",  "mean",   "standard_deviation"};
    Fields figures;
    for (const Figure& figure : declared) {
        // Published figures come without any usage.
        if (figure.presence == Presence::always && !figure.name.starts_with("usage."))
            figures.set(figure.name, {});
    }
    for (const auto& [name, value] : arm.items()) {
        if (std::ranges::count(other_parts, name) > 0 || name.starts_with("coefficient_of_variation") ||
            name.starts_with("impact_factor") || (name == "latency" && value.is_null()))
            continue;
        const std::string group = value.is_object() ? name + "." : "";
        for (const Field& field : fields_of(value.is_object() ? value : Json{{name, value}})) {
            if (field.name != "percentiles") figures.set(group + field.name, field.value);
        }
        check_count(figures.size(), most_figures, "figures of an arm");
    }
    return figures;
}

ArmReport arm_of(const Json& json, const StoredScenario& settings, Figures declared) {
    ArmReport arm{.workload = settings.fields(json.at("workload")),
                  .values = json.value("values", std::vector<double>()),
                  .earlier_values = json.value("earlier_values", std::vector<double>()),
                  .figures = figures_in(json, declared),
                  .streams = json.value("streams", std::vector<std::vector<double>>())};
    if (const Json& percentiles = member(member(json, "latency"), "percentiles"); !percentiles.is_null())
        percentiles.get_to(arm.percentiles);
    for (const Json& client : member(json, "clients")) {
        arm.clients.push_back({.host = client.at("host"),
                               .seconds = client.at("seconds"),
                               .least_seconds = client.at("least_seconds")});
    }
    if (const auto mean = number(json, "mean")) {
        arm.spread = {.mean = *mean,
                      .deviation = number(json, "standard_deviation"),
                      .variation = bootstrapped(json, "coefficient_of_variation"),
                      .impact_factor = bootstrapped(json, "impact_factor")};
    }
    return arm;
}

Verdict verdict_named(std::string_view name) {
    for (const Verdict verdict : {Verdict::slower, Verdict::faster, Verdict::same, Verdict::unsupported}) {
        if (name == name_of(verdict)) return verdict;
    }
    return Verdict::inconclusive;
}

void check_pairs(const CellReport& cell) {
    const std::size_t rounds = cell.baseline.values.size();
    const auto fits = [rounds](std::size_t part) { return part > 0 && part <= rounds; };
    if (cell.variant.values.size() != rounds || cell.trimmed > rounds * 2 / 3 ||
        (!cell.repeats.empty() && cell.repeats.size() != rounds) ||
        cell.variant.earlier_values.size() != cell.baseline.earlier_values.size() ||
        !std::ranges::all_of(cell.rounds, fits) ||
        std::accumulate(cell.rounds.begin(), cell.rounds.end(), std::size_t{0}) != rounds) {
        throw InputError("a cell's values do not pair up");
    }
}

void check_figures(const CellReport& cell) {
    if (!cell.estimate) return;
    const double ratio = cell.estimate->ratio;
    const Interval interval = cell.estimate->interval.value_or(Interval{.low = ratio, .high = ratio});
    if (ratio <= 0 || !std::isnormal(ratio) || interval.low < 0 || interval.low > ratio ||
        interval.high < ratio) {
        throw InputError("a cell's ratio is not positive, or lies outside its interval");
    }
}

CellReport cell_of(const Json& json, const StoredScenario& settings, Figures declared) {
    CellReport cell{.parameters = settings.fields(json.at("parameters")),
                    .baseline = arm_of(json.at("baseline"), settings, declared),
                    .variant = arm_of(json.at("variant"), settings, declared)};
    cell.rounds = json.value("rounds", std::vector<std::size_t>());
    if (cell.rounds.empty() && !cell.baseline.values.empty()) cell.rounds = {cell.baseline.values.size()};
    cell.trimmed = json.value("trimmed", std::size_t{0});
    cell.repeats = json.value("repeats", std::vector<bool>());
    check_pairs(cell);
    if (const auto ratio = number(json, "ratio")) {
        cell.estimate = {.ratio = *ratio,
                         .interval = interval_of(json),
                         .samples = cell.rounds.size() > 1 ? cell.rounds.size()
                                                           : cell.baseline.values.size() -
                                                                 std::max(cell.trimmed, count_repeats(cell))};
    }
    if (const auto ratio = number(json, "ratio_of_means")) {
        cell.ratio_of_means = {.ratio = *ratio, .deviation = number(json, "deviation")};
    }
    cell.verdict = verdict_named(json.at("verdict").get<std::string>());
    cell.reason = optional_member<std::string>(json, "reason");
    cell.cause = optional_member<std::string>(json, "cause");
    if (json.contains("remedy")) cell.remedy = fields_of(json.at("remedy"));
    cell.control = json.value("control", false);
    cell.flags = json.value("flags", std::vector<std::string>());
    cell.samples_to_settle =
        optional_member<std::size_t>(json, cell.rounds.size() > 1 ? "more_executions" : "more_rounds");
    check_figures(cell);
    return cell;
}

/// A report that does not say which flags are weighty lacks the trials to tell by, so all that could be
/// count.
std::vector<std::string> flags_that_may_weigh(std::vector<std::string> flags) {
    std::erase_if(flags, [](const std::string& flag) {
        return warning::row_of(flag).level != warning::Level::by_weight;
    });
    return flags;
}

void add_table(Report& report, const Json& json, const StoredScenario& settings) {
    TableReport table{.name = json.at("name"),
                      .title = json.value("title", ""),
                      .measure = json.at("measure"),
                      .cells = {},
                      .keys = report.rules->declared().keys};
    Table planned{.name = table.name,
                  .title = table.title,
                  .measure = table.measure,
                  .cells = {},
                  .compared = compared_in(json)};
    for (const Json& stored : json.at("cells")) {
        CellReport& cell =
            table.cells.emplace_back(cell_of(stored, settings, report.rules->declared().figures));
        cell.compared = planned.compared;
        cell.weighty_flags = stored.value("weighty_flags", flags_that_may_weigh(cell.flags));
        planned.cells.push_back({.parameters = cell.parameters,
                                 .baseline = cell.baseline.workload,
                                 .variant = cell.variant.workload});
    }
    if (table.cells.empty()) throw InputError("it has a table without cells");
    report.tables.push_back(std::move(table));
    report.run.scenario.tables.push_back(std::move(planned));
}

Report report_of(const Json& json, RulesOfKind rules_of) {
    check_format(json, report_format, report_version);
    const StoredScenario settings(json.at("scenario"));
    Report report{.run = {},
                  .complete = json.at("complete"),
                  .warnings = json.at("warnings"),
                  .findings = json.at("findings")};
    ResultHeader& run = report.run;
    run.scenario = settings.scenario();
    report.rules = &rules_of(run.scenario.kind);
    json.at("label").get_to(run.label);
    report.published = optional_member<std::string>(json, "published");
    if (!report.published) {
        json.at("tool_version").get_to(run.tool_version);
        json.at("started").get_to(run.started);
        json.at("seed").get_to(run.scenario.seed);
        run.host = host_of(json);
        run.checks = json.value("checks", std::vector<Check>());
    }
    report.rules->load(json, report);
    for (const Json& table : json.at("tables")) add_table(report, table, settings);
    // Worded anew, so that a report reads the same whichever release stored it.
    if (!report.published) report.findings = report.rules->findings(report);
    return report;
}

}  // namespace

Report parse_report(std::string_view text, const std::string& name, RulesOfKind rules_of) {
    const auto refusal = [&name](std::string_view cause) {
        return InputError(fmt::format("cannot read {} as a report: {}", name, cause));
    };
    try {
        return report_of(parse_json(text), rules_of);
    } catch (const InputError& error) {
        throw refusal(error.what());
    } catch (const Json::exception& error) {
        throw refusal(fmt::format("it is damaged ({})", cause_of(error)));
    }
}

}  // namespace fsshare
