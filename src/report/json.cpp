#include "fsshare/base/json.hpp"
#include "fsshare/doctor/check_json.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/report/output.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/scenario/scenario_json.hpp"
#include "noise_findings.hpp"

namespace fsshare {
namespace {

/// Counts are computed as reals, but a script expects `270`, not `270.0`.
Json json_of(const Field& field, Figures declared) {
    const auto figure = std::ranges::find(declared, field.name, &Figure::name);
    const auto* const number = std::get_if<double>(&field.value);
    if (figure != declared.end() && (figure->unit == Unit::count || figure->unit == Unit::bytes) &&
        number != nullptr && std::trunc(*number) == *number && std::abs(*number) <= 0x1p53)
        return static_cast<std::int64_t>(*number);
    return json_of(Fields{field}).front();
}

void put_bootstrapped(Json& json, const std::string& name, const std::optional<Bootstrapped>& figure) {
    json[name] = figure ? Json(figure->value) : Json();
    json[name + "_low"] = figure && figure->interval ? Json(figure->interval->low) : Json();
    json[name + "_high"] = figure && figure->interval ? Json(figure->interval->high) : Json();
}

void put_spread(Json& json, const std::optional<Spread>& known, bool several_executions) {
    const Spread spread = known.value_or(Spread{});
    json["mean"] = known ? Json(spread.mean) : Json();
    json["standard_deviation"] = or_null(spread.deviation);
    put_bootstrapped(json, "coefficient_of_variation", spread.variation);
    if (several_executions) put_bootstrapped(json, "impact_factor", spread.impact_factor);
}

Json json_of(const ArmReport& arm, Figures declared, bool several_executions) {
    Json json{{"workload", json_of(arm.workload)}, {"values", arm.values}};
    put_spread(json, arm.spread, several_executions);
    for (const Field& field : arm.figures) {
        const std::size_t dot = field.name.find('.');
        Json& place = json[field.name.substr(0, dot)];
        if (dot != std::string::npos && place.is_null()) place = Json::object();
        // A report that was edited may have a figure of the same name as a group.
        (dot != std::string::npos && place.is_object() ? place[field.name.substr(dot + 1)] : place) =
            json_of(field, declared);
    }
    if (!json.contains("usage")) json["usage"] = Json::object();
    if (!arm.has("latency")) json["latency"] = nullptr;
    if (json["latency"].is_object()) json["latency"]["percentiles"] = arm.percentiles;
    for (std::size_t rank = 0; rank < arm.clients.size(); ++rank) {
        json["clients"].push_back({{"rank", rank},
                                   {"host", arm.clients[rank].host},
                                   {"seconds", arm.clients[rank].seconds},
                                   {"least_seconds", arm.clients[rank].least_seconds}});
    }
    if (!arm.earlier_values.empty()) json["earlier_values"] = arm.earlier_values;
    if (!arm.streams.empty()) json["streams"] = arm.streams;
    return json;
}

Json json_of(const CellReport& cell, Figures declared) {
    const Interval* interval = cell.estimate && cell.estimate->interval ? &*cell.estimate->interval : nullptr;
    const bool several = cell.rounds.size() > 1;
    Json json{{"parameters", json_of(cell.parameters)},
              {"ratio", cell.estimate ? Json(cell.estimate->ratio) : Json()},
              {"low", interval != nullptr ? Json(interval->low) : Json()},
              {"high", interval != nullptr ? Json(interval->high) : Json()},
              {"verdict", name_of(cell.verdict)},
              {"reason", or_null(cell.reason)},
              {"control", cell.control},
              {"flags", cell.flags},
              {"weighty_flags", cell.weighty_flags},
              {"rounds", cell.rounds},
              {"trimmed", cell.trimmed},
              {"repeats", cell.repeats},
              {"more_rounds", several ? Json() : or_null(cell.samples_to_settle)},
              {"more_executions", several ? or_null(cell.samples_to_settle) : Json()},
              {"ratio_of_means", cell.ratio_of_means ? Json(cell.ratio_of_means->ratio) : Json()},
              {"deviation", cell.ratio_of_means ? or_null(cell.ratio_of_means->deviation) : Json()},
              {"baseline", json_of(cell.baseline, declared, several)},
              {"variant", json_of(cell.variant, declared, several)}};
    if (cell.cause) json["cause"] = *cell.cause;
    if (!cell.remedy.empty()) json["remedy"] = json_of(cell.remedy);
    return json;
}

Json json_of(const TableReport& table, Figures declared) {
    Json json{
        {"name", table.name}, {"title", table.title}, {"measure", table.measure}, {"cells", Json::array()}};
    put_compared(json, table.cells.front().compared);
    for (const CellReport& cell : table.cells) json["cells"].push_back(json_of(cell, declared));
    return json;
}

}  // namespace

std::string json_text_of(const Report& report) {
    const Scenario& scenario = report.run.scenario;
    Json json = new_document(report_format, report_version);
    json["label"] = report.run.label;
    json["complete"] = report.complete;
    json["scenario"] = settings_json(scenario);
    json["published"] = or_null(report.published);
    if (!report.published) {
        json["tool_version"] = report.run.tool_version;
        json["started"] = report.run.started;
        json["seed"] = scenario.seed;
        put_host(json, report.run.host);
        json["checks"] = report.run.checks;
    }
    report.rules->store(json, report);
    json["warnings"] = report.warnings;
    json["findings"] = report.findings;
    for (const std::string& sentence : noise_findings(report)) json["findings"].push_back(sentence);
    json["tables"] = Json::array();
    for (const TableReport& table : report.tables)
        json["tables"].push_back(json_of(table, report.rules->declared().figures));
    return indented_json(std::move(json));
}

}  // namespace fsshare
