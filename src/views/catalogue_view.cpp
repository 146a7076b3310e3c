#include "fsshare/views/catalogue_view.hpp"

#include "fsshare/base/json.hpp"

namespace fsshare {
namespace {

std::size_t cell_count(const Scenario& scenario) {
    std::size_t cells = 0;
    for (const Table& table : scenario.tables) cells += table.cells.size();
    return cells;
}

}  // namespace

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
    return indented_json(json);
}

}  // namespace fsshare
