#include "fsshare/experiments/commands/together.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/scenario/load.hpp"
#include "workload.hpp"

namespace fsshare::commands {
namespace {

std::string table_text(const std::string& name) {
    return fmt::format(
        "[[table]]\nname = '{0}'\nmeasure = '{0}'\nbaseline = {{ start = 'alone', remedy = 'none' "
        "}}\nvariant = {{ start = 'together' }}\n",
        name);
}

Value value_or_none(const Texts& texts) {
    return texts.empty() ? Value() : texts;
}

}  // namespace

Scenario scenario_of(const TogetherRequest& request, const std::vector<std::string>& overrides) {
    const std::size_t count = request.commands.size();
    if (count == 0 || count + request.beside.size() < 2) {
        throw InputError(
            "together needs two commands, each in quotes: `fsshare together 'QUERY' 'BACKUP'`, or "
            "`fsshare together 'QUERY' --beside 'BACKUP'`");
    }
    const Fields given{{.name = "commands", .value = request.commands},
                       {.name = "beside", .value = value_or_none(request.beside)},
                       {.name = "cold", .value = value_or_none(request.cold)},
                       {.name = "prepare", .value = value_or_null(request.prepare)}};
    if (const std::optional<std::string> reason = fault_in_commands(given)) throw InputError(*reason);
    for (const std::string& set : overrides) {
        const std::string name = normal_word(set.substr(0, set.find('=')));
        if (given.find(name) != nullptr || name == "kind") {
            throw InputError(fmt::format(
                "--set {}: together has arguments of its own for that; see `fsshare together --help`", set));
        }
    }

    std::string toml =
        "kind = 'commands'\ntitle = 'Alone and together'\nprecision = '5%'\ntime_limit = '2min'\n";
    if (request.remedies) toml += "workload.remedy = ['none', 'ionice_idle', 'nice', 'bandwidth_limit']\n";
    for (std::size_t index = 0; index < count; ++index)
        toml += table_text(fmt::format("command-{}", index + 1));
    if (count > 1) toml += table_text(measure::total);
    Scenario scenario =
        load_scenario({.name = "together", .origin = "together", .toml = toml}, overrides, {&schema(), 1});
    for (std::size_t index = 0; index < scenario.tables.size(); ++index) {
        Table& table = scenario.tables[index];
        table.title = index < count ? short_name(request.commands[index], given) : "All of them";
        for (Cell& cell : table.cells) {
            for (const Field& field : given) {
                cell.baseline.set(field.name, field.value);
                cell.variant.set(field.name, field.value);
            }
        }
    }
    return scenario;
}

std::string directory_to_watch(const TogetherRequest& request) {
    std::filesystem::path path = request.cold.empty() ? "" : request.cold.front();
    std::error_code ignored;
    if (!path.empty()) path = std::filesystem::weakly_canonical(path, ignored);
    // --prepare may still have to make it.
    while (path.has_relative_path() && !std::filesystem::is_directory(path, ignored))
        path = path.parent_path();
    return path.empty() ? "." : path.string();
}

}  // namespace fsshare::commands
