#include "fsshare/scenario/outline.hpp"

#include "node.hpp"

namespace fsshare {

ScenarioOutline outline_of(const ScenarioText& text) {
    const auto written = [](const Node& section, std::string_view name) {
        const Node* member = section.member(name);
        return member != nullptr ? to_text(member->scalar) : "";
    };
    const Node root = parse_toml(text.toml, text.origin);
    ScenarioOutline outline{.name = text.name,
                            .title = written(root, "title"),
                            .description = written(root, "description"),
                            .tables = {}};
    if (const Node* tables = root.member("table")) {
        for (const Node& table : tables->children) outline.tables.push_back(written(table, "name"));
    }
    return outline;
}

}  // namespace fsshare
