#include "fsshare/inputs/catalogue.hpp"

#include <algorithm>

#include "fsshare/base/json.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/report/stored_report.hpp"
#include "fsshare/scenario/shipped.hpp"

namespace fsshare {
namespace {

Catalogue::Entry entry_for(const ScenarioText& text) {
    Catalogue::Entry entry{.scenario = outline_of(text), .cells = {}, .toml = text.toml};
    try {
        const Scenario scenario = load(text);
        entry.scenario.title = scenario.title;
        entry.cells = 0;
        for (const Table& table : scenario.tables) *entry.cells += table.cells.size();
    } catch (const InputError&) {
        entry.cells.reset();
    }
    return entry;
}

}  // namespace

Catalogue catalogue_of(const std::optional<std::string>& name) {
    Catalogue catalogue;
    const auto add = [&catalogue](const std::string& shipped) {
        catalogue.entries.push_back(entry_for(find_shipped_scenario(shipped)));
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
    for (const auto& [scenario, cells, toml] : catalogue.entries) {
        table.rows.push_back({{.text = scenario.name, .tone = doc::Tone::strong},
                              {.text = cells ? std::to_string(*cells) : "?"},
                              {.text = scenario.title}});
    }
    doc::Table published{.columns = {{.title = "published table", .align = doc::Align::left},
                                     {.title = "title", .align = doc::Align::left}},
                         .rows = {}};
    for (const auto& [name, title] : catalogue.published) {
        published.rows.push_back({{.text = name, .tone = doc::Tone::strong}, {.text = title}});
    }
    const auto hint = [](std::string text) {
        return doc::Paragraph{.text = std::move(text), .tone = doc::Tone::faint};
    };
    std::string usage = "`fsshare run NAME` runs one, and `fsshare scenarios NAME` prints its file.";
    if (std::ranges::any_of(catalogue.entries, [](const Catalogue::Entry& entry) { return !entry.cells; })) {
        usage += " Those with ? name a cache that this machine does not show; running one says what to do.";
    }
    return {table, hint(usage), published,
            hint("`fsshare report NAME` prints one, and `fsshare compare` takes it as a side.")};
}

std::string json_text_of(const Catalogue& catalogue) {
    Json json = new_document("fsshare-scenarios", 1);
    json["scenarios"] = Json::array();
    for (const auto& [scenario, cells, toml] : catalogue.entries) {
        json["scenarios"].push_back({{"name", scenario.name},
                                     {"title", scenario.title},
                                     {"description", scenario.description},
                                     {"tables", scenario.tables},
                                     {"cells", or_null(cells)},
                                     {"toml", toml}});
    }
    json["published"] = Json::array();
    for (const auto& [name, title] : catalogue.published) {
        json["published"].push_back({{"name", name}, {"title", title}});
    }
    return indented_json(std::move(json));
}

}  // namespace fsshare
