#include "commands.hpp"
#include "fsshare/analysis/stored_report.hpp"
#include "fsshare/scenario/shipped.hpp"
#include "fsshare/views/catalogue_view.hpp"
#include "output.hpp"
#include "scenario_source.hpp"

namespace fsshare::cli {

Status execute(const ScenariosCommand& options) {
    Catalogue catalogue;
    const auto add = [&catalogue](const std::string& name) {
        const ScenarioText text = find_shipped_scenario(name);
        catalogue.entries.push_back({.scenario = load(text), .toml = text.toml});
    };
    if (options.name) {
        add(*options.name);
    } else {
        for (const ShippedScenario& shipped : shipped_scenarios()) add(std::string(shipped.name));
        for (const auto& [name, json] : published_tables()) {
            catalogue.published.emplace_back(name, parse_report(json, std::string(name)).run.scenario.title);
        }
    }

    if (options.name && options.format == Format::text) {
        print(catalogue.entries.front().toml);
    } else {
        show_plain(catalogue, options.format);
    }
    return Status::done;
}

}  // namespace fsshare::cli
