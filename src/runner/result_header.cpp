#include <fmt/format.h>

#include <set>

#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/runner/result_format.hpp"

namespace fsshare {
namespace {

constexpr std::string_view format_name = "fsshare-result";
constexpr int format_version = 1;

using Names = std::set<std::string>;

/// The names of the values that are sizes, which JSON cannot tell from counts.
Names size_names(const Scenario& scenario) {
    Names names;
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            for (const Fields* fields : {&cell.parameters, &cell.baseline, &cell.variant}) {
                for (const Field& field : *fields) {
                    if (std::holds_alternative<Bytes>(field.value)) names.insert(field.name);
                }
            }
        }
    }
    return names;
}

Fields with_sizes(const Json& object, const Names& sizes) {
    Fields fields = fields_of(object);
    for (const std::string& name : sizes) {
        if (fields.known<std::int64_t>(name)) fields.set(name, object.at(name).get<Bytes>());
    }
    return fields;
}

Json json_of(const Cell& cell, const Pairing& pairing) {
    Json json{{"parameters", json_of(cell.parameters)},
              {"baseline", json_of(cell.baseline)},
              {"variant", json_of(cell.variant)}};
    if (pairing.obstacle) {
        json["unsupported"] = readable(*pairing.obstacle);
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
        tables.back()["cells"] = std::move(cells);
    }
    Json json{{"name", readable(scenario.name)},
              {"title", readable(scenario.title)},
              {"description", readable(scenario.description)},
              {"kind", scenario.kind},
              {"rounds", scenario.rounds},
              {"warmup", scenario.warmup},
              {"threshold", scenario.threshold},
              {"sizes", size_names(scenario)},
              {"defaults", json_of(scenario.defaults)}};
    json["tables"] = std::move(tables);
    return json;
}

void read_scenario(const Json& json, ResultHeader& header) {
    Scenario& scenario = header.scenario;
    json.at("name").get_to(scenario.name);
    json.at("title").get_to(scenario.title);
    json.at("description").get_to(scenario.description);
    json.at("kind").get_to(scenario.kind);
    json.at("rounds").get_to(scenario.rounds);
    json.at("warmup").get_to(scenario.warmup);
    json.at("threshold").get_to(scenario.threshold);
    const Names sizes = json.at("sizes");
    scenario.defaults = with_sizes(json.at("defaults"), sizes);
    for (const Json& stored : json.at("tables")) {
        Table table{.name = stored.at("name"),
                    .title = stored.at("title"),
                    .measure = stored.at("measure"),
                    .cells = {}};
        auto& pairings = header.pairings.emplace_back();
        for (const Json& cell : stored.at("cells")) {
            table.cells.push_back({.parameters = with_sizes(cell.at("parameters"), sizes),
                                   .baseline = with_sizes(cell.at("baseline"), sizes),
                                   .variant = with_sizes(cell.at("variant"), sizes)});
            pairings.push_back(pairing_of(cell));
        }
        if (table.cells.empty()) throw InputError("its header has a table without cells");
        scenario.tables.push_back(std::move(table));
    }
}

}  // namespace

std::string line_of(const ResultHeader& header) {
    Json json = new_document(format_name, format_version);
    json["tool_version"] = header.tool_version;
    json["label"] = readable(header.label);
    json["started"] = header.started;
    json["seed"] = header.scenario.seed;
    put_host(json, header.host);
    json["notes"] = header.notes;
    json["scenario"] = json_of(header.scenario, header.pairings);
    return json_line(json);
}

ResultHeader parse_header(std::string_view line) {
    const Json json = parse_json(line);
    try {
        check_format(json, format_name, format_version);
        ResultHeader header{.tool_version = json.at("tool_version"),
                            .label = json.at("label"),
                            .started = json.at("started"),
                            .scenario = {},
                            .pairings = {},
                            .host = host_of(json),
                            .notes = json.at("notes")};
        json.at("seed").get_to(header.scenario.seed);
        read_scenario(json.at("scenario"), header);
        return header;
    } catch (const Json::exception& error) {
        throw InputError(fmt::format("its header is damaged ({})", cause_of(error)));
    }
}

}  // namespace fsshare
