#include <fmt/format.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/doctor/check_json.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/result/result_format.hpp"
#include "fsshare/scenario/scenario_json.hpp"

namespace fsshare {
namespace {

constexpr int format_version = 1;

Json json_of(const Cell& cell, const Pairing& pairing) {
    Json json{{"parameters", json_of(cell.parameters)},
              {"baseline", json_of(cell.baseline)},
              {"variant", json_of(cell.variant)}};
    if (pairing.obstacle) {
        json["unsupported"] = *pairing.obstacle;
    } else {
        json["trials"] = {pairing.baseline, pairing.variant};
        json["same_calls"] = pairing.same_calls;
    }
    return json;
}

Pairing pairing_of(const Json& cell) {
    if (auto obstacle = optional_member<std::string>(cell, "unsupported")) {
        return {.obstacle = std::move(obstacle)};
    }
    return {.baseline = cell.at("trials").at(0),
            .variant = cell.at("trials").at(1),
            .same_calls = cell.at("same_calls")};
}

Json json_of(const Scenario& scenario, const Pairings& pairings) {
    Json tables = Json::array();
    for (std::size_t index = 0; index < scenario.tables.size(); ++index) {
        const Table& table = scenario.tables[index];
        Json cells = Json::array();
        for (const Cell& cell : table.cells) cells.push_back(json_of(cell, pairings[index][cells.size()]));
        tables.push_back({{"name", table.name}, {"title", table.title}, {"measure", table.measure}});
        put_compared(tables.back(), table.compared);
        tables.back()["cells"] = std::move(cells);
    }
    Json json = settings_json(scenario);
    json["tables"] = std::move(tables);
    return json;
}

void read_scenario(const Json& json, ResultHeader& header) {
    const StoredScenario settings(json);
    Scenario& scenario = header.scenario = settings.scenario();
    for (const Json& stored : json.at("tables")) {
        Table table{.name = stored.at("name"),
                    .title = stored.at("title"),
                    .measure = stored.at("measure"),
                    .cells = {},
                    .compared = compared_in(stored)};
        auto& pairings = header.pairings.emplace_back();
        for (const Json& cell : stored.at("cells")) {
            table.cells.push_back({.parameters = settings.fields(cell.at("parameters")),
                                   .baseline = settings.fields(cell.at("baseline")),
                                   .variant = settings.fields(cell.at("variant"))});
            pairings.push_back(pairing_of(cell));
        }
        if (table.cells.empty()) throw InputError("its header has a table without cells");
        scenario.tables.push_back(std::move(table));
    }
}

}  // namespace

std::string line_of(const ResultHeader& header) {
    Json json = new_document(result_format, format_version);
    json["tool_version"] = header.tool_version;
    json["label"] = header.label;
    json["started"] = header.started;
    json["seed"] = header.scenario.seed;
    put_host(json, header.host);
    json["notes"] = header.notes;
    json["checks"] = header.checks;
    json["scenario"] = json_of(header.scenario, header.pairings);
    return json_line(std::move(json));
}

ResultHeader parse_header(std::string_view line) {
    const Json json = parse_json(line);
    try {
        check_format(json, result_format, format_version);
        ResultHeader header{.tool_version = json.at("tool_version"),
                            .label = json.at("label"),
                            .started = json.at("started"),
                            .scenario = {},
                            .pairings = {},
                            .host = host_of(json),
                            .notes = json.at("notes"),
                            .checks = json.value("checks", std::vector<Check>())};
        read_scenario(json.at("scenario"), header);
        json.at("seed").get_to(header.scenario.seed);
        return header;
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("its header is damaged ({})", cause_of(error)));
    }
}

// The first release stored it only in the words of a check: `2 GiB, 93% of the file system` was free.
std::optional<double> share_in_use(const ResultHeader& header) {
    if (header.host.mount && header.host.mount->used) return header.host.mount->used;
    const auto check = std::ranges::find(header.checks, "free_space", &Check::id);
    if (check == header.checks.end() || !check->found.ends_with("% of the file system")) return std::nullopt;
    return (100 - std::strtod(std::string(split(check->found, ',').back()).c_str(), nullptr)) / 100;
}

}  // namespace fsshare
