#include "fsshare/inputs/catalogue.hpp"

#include "fsshare/base/json.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/scenario/shipped.hpp"

namespace fsshare {
namespace {

std::size_t cell_count(const Scenario& scenario) {
    std::size_t cells = 0;
    for (const Table& table : scenario.tables) cells += table.cells.size();
    return cells;
}

}  // namespace

Catalogue catalogue_of(const std::optional<std::string>& name) {
    Catalogue catalogue;
    const auto add = [&catalogue](const std::string& shipped) {
        const ScenarioText text = find_shipped_scenario(shipped);
        catalogue.entries.push_back({.scenario = load(text), .toml = text.toml});
    };
    if (name) {
        add(*name);
    } else {
        for (const ShippedScenario& shipped : shipped_scenarios()) add(std::string(shipped.name));
        for (const auto& [table, json] : published_tables()) {
            catalogue.published.emplace_back(
                table, parse_report(json, std::string(table), rules_of).run.scenario.title);
        }
    }
    return catalogue;
}

doc::Document document_of(const Catalogue& catalogue) {
    doc::Table table{.columns = {{.title = "name", .align = doc::Align::left},
                                 {.title = "cells"},
                                 {.title = "title", .align = doc::Align::left}},
                     .rows = {}};
    for (const auto& [scenario, toml] : catalogue.entries) {
        table.rows.push_back({{.text = scenario.name, .tone = doc::Tone::strong},
                              {.text = std::to_string(cell_count(scenario))},
                              {.text = scenario.title}});
    }
    doc::Table published{.columns = {{.title = "published table", .align = doc::Align::left},
                                     {.title = "title", .align = doc::Align::left}},
                         .rows = {}};
    for (const auto& [name, title] : catalogue.published) {
        published.rows.push_back({{.text = name, .tone = doc::Tone::strong}, {.text = title}});
    }
    const auto hint = [](const char* text) { return doc::Paragraph{.text = text, .tone = doc::Tone::faint}; };
    return {table, hint("`fsshare run NAME` runs one, and `fsshare scenarios NAME` prints its file."),
            published, hint("`fsshare report NAME` prints one, and `fsshare compare` takes it as a side.")};
}

std::string json_text_of(const Catalogue& catalogue) {
    Json json = new_document("fsshare-scenarios", 1);
    json["scenarios"] = Json::array();
    for (const auto& [scenario, toml] : catalogue.entries) {
        Json tables = Json::array();
        for (const Table& table : scenario.tables) tables.push_back(table.name);
        json["scenarios"].push_back({{"name", scenario.name},
                                     {"title", scenario.title},
                                     {"description", scenario.description},
                                     {"tables", tables},
                                     {"cells", cell_count(scenario)},
                                     {"toml", toml}});
    }
    json["published"] = Json::array();
    for (const auto& [name, title] : catalogue.published) {
        json["published"].push_back({{"name", name}, {"title", title}});
    }
    return indented_json(std::move(json));
}

}  // namespace fsshare
