#include "fsshare/experiments/commands/together.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "derived_tables.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/scenario/load.hpp"
#include "line_reading.hpp"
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

/// The keys that the command line gives by options of their own, which are no part of the scenario's text.
Fields keys_given(const Texts& commands, const Texts& beside, const LineOptions& options,
                  const std::vector<std::string>& settings) {
    Fields given{{.name = "commands", .value = commands},
                 {.name = "beside", .value = value_or_none(beside)},
                 {.name = "cold", .value = value_or_none(options.cold)},
                 {.name = "prepare", .value = value_or_null(options.prepare)},
                 {.name = "higher", .value = value_or_none(options.higher)},
                 {.name = "lower", .value = value_or_none(options.lower)},
                 {.name = "server", .value = value_or_null(options.server)},
                 {.name = "ready", .value = value_or_null(options.ready)}};
    if (options.shell) given.set("shell", *options.shell);
    if (const std::optional<std::string> reason = fault_in_commands(given)) throw InputError(*reason);
    for (const std::string& set : settings) {
        const std::string name = normal_word(set.substr(0, set.find('=')));
        if (given.find(name) != nullptr || name == "kind") {
            throw InputError(
                fmt::format("{}: this command has arguments of its own for that; see its --help", set));
        }
    }
    return given;
}

void give_to_all_arms(Scenario& scenario, const Fields& given) {
    for (Table& table : scenario.tables) {
        for (Cell& cell : table.cells) {
            for (const Field& field : given) {
                cell.baseline.set(field.name, field.value);
                cell.variant.set(field.name, field.value);
            }
        }
    }
    add_derived_tables(scenario);
}

}  // namespace

void LineOptions::refuse_all() const {
    if (!cold.empty() || !higher.empty() || !lower.empty() || prepare || server || ready || shell) {
        throw InputError(
            "--cold, --prepare, --higher, --lower, --server, --ready and --shell go with --command");
    }
}

Scenario scenario_of(const TogetherRequest& request, const std::vector<std::string>& overrides) {
    const std::size_t count = request.commands.size();
    if (count == 0 || count + request.beside.size() < 2) {
        throw InputError(
            "together needs two commands, each in quotes: `fsshare together 'QUERY' 'BACKUP'`, or "
            "`fsshare together 'QUERY' --beside 'BACKUP'`");
    }
    const Fields given = keys_given(request.commands, request.beside, request, overrides);
    std::string toml = "kind = 'commands'\ntitle = 'Alone and together'\nprecision = '5%'\n";
    toml +=
        request.remedies
            ? "time_limit = '6min'\nworkload.remedy = ['none', 'ionice_idle', 'nice', 'bandwidth_limit']\n"
            : "time_limit = '2min'\n";
    for (std::size_t index = 0; index < count; ++index)
        toml += table_text(fmt::format("command-{}", index + 1));
    if (count > 1) toml += table_text(measure::total);
    Scenario scenario =
        load_scenario({.name = "together", .origin = "together", .toml = toml}, overrides, {&schema(), 1});
    for (std::size_t index = 0; index < scenario.tables.size(); ++index) {
        scenario.tables[index].title =
            index < count ? short_name(request.commands[index], given) : "All of them";
    }
    give_to_all_arms(scenario, given);
    return scenario;
}

Scenario scenario_of(const std::string& line, const LineOptions& options, const TableChoice& question,
                     const std::vector<std::string>& overrides) {
    if (question.variant.empty()) {
        throw InputError(
            "--command needs something to compare, as in --baseline file_system=ext4 --variant "
            "file_system=xfs,btrfs");
    }
    Texts settings = overrides;
    for (const Texts* arm : {&question.baseline, &question.variant})
        settings.insert(settings.end(), arm->begin(), arm->end());
    const Fields given = keys_given({line}, {}, options, settings);
    TableChoice choice = question;
    choice.measure = question.measure.value_or(measure::of_command(0));
    Scenario scenario = load_scenario(
        {.name = "command",
         .origin = "the command line",
         .toml = "kind = 'commands'\nprecision = '5%'\ntime_limit = '3min'\nworkload.folder = 'new'\n"},
        overrides, {&schema(), 1}, choice);
    // A control would take as long as a variant, and each cell's range already shows the noise.
    scenario.tables.resize(1);
    scenario.tables.front().title = short_name(line, given);
    give_to_all_arms(scenario, given);
    return scenario;
}

Scenario counting_scenario(const std::string& line, const LineOptions& options, const std::string& counts,
                           const std::vector<std::string>& overrides) {
    const Fields given = keys_given({line}, {}, options, overrides);
    if (!passes_on_variable(line, "N")) {
        throw InputError(fmt::format(
            "the line {} has no $N, so every count would do the same. Put it in single quotes, as your own "
            "shell empties $N in double quotes",
            in_quotes(line)));
    }
    const std::string toml = fmt::format(
        "kind = 'commands'\nrounds = 3\ntime_limit = '10min'\nworkload.streams = {}\n"
        "[[table]]\nname = 'command'\nmeasure = 'command-1'\nbaseline = {{ streams = 1 }}\nvariant = {{ "
        "start = 'together' }}\n",
        counts);
    Scenario scenario =
        load_scenario({.name = "how-many", .origin = "how-many", .toml = toml}, overrides, {&schema(), 1});
    scenario.tables.front().title = short_name(line, given);
    give_to_all_arms(scenario, given);
    // The first of its own figures, if it has any, says more than a time that may be fixed.
    if (scenario.tables.size() > 1) scenario.tables.front().compared = scenario.tables[1].compared;
    scenario.tables.resize(1);
    return scenario;
}

std::string directory_to_watch(const LineOptions& request) {
    std::filesystem::path path = request.cold.empty() ? "" : request.cold.front();
    std::error_code ignored;
    if (!path.empty()) path = std::filesystem::weakly_canonical(path, ignored);
    // --prepare may still have to make it.
    while (path.has_relative_path() && !std::filesystem::is_directory(path, ignored))
        path = path.parent_path();
    return path.empty() ? "." : path.string();
}

}  // namespace fsshare::commands
