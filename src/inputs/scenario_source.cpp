#include "fsshare/inputs/scenario_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/experiments/kinds.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/scenario/shipped.hpp"

namespace fsshare {
namespace {

std::string without_extension(std::string path) {
    constexpr std::string_view extension = ".toml";
    if (path.ends_with(extension)) path.resize(path.size() - extension.size());
    return path;
}

}  // namespace

ScenarioText find_scenario(const std::string& path_or_name) {
    try {
        return {.name = without_extension(path_or_name.substr(path_or_name.rfind('/') + 1)),
                .origin = path_or_name,
                .toml = File::open(path_or_name, O_RDONLY).read_all(max_scenario_size),
                .is_file = true};
    } catch (const SystemError& error) {
        if (error.number() != ENOENT && error.number() != EISDIR && error.number() != ENOTDIR) {
            throw InputError(error.what());
        }
        try {
            return find_shipped_scenario(path_or_name);
        } catch (const InputError& unknown) {
            throw InputError(fmt::format("{}, and {}", error.what(), unknown.what()));
        }
    }
}

ScenarioText find_shipped_scenario(const std::string& name) {
    std::vector<std::string> names;
    for (const auto& [shipped, toml] : shipped_scenarios()) {
        names.emplace_back(shipped);
        if (normal_word(shipped) == normal_word(name)) {
            return {.name = names.back(), .origin = names.back(), .toml = std::string(toml)};
        }
    }
    for (const PublishedTable& table : published_tables()) {
        if (normal_word(table.name) == normal_word(name)) {
            throw InputError(fmt::format("{0} is a published table; see `fsshare report {0}`", table.name));
        }
    }
    std::string meant = without_extension(name);
    if (constexpr std::string_view folder = "scenarios/"; meant.starts_with(folder)) {
        meant.erase(0, folder.size());
    }
    for (const std::string& shipped : names) {
        if (shipped.ends_with("/" + meant)) meant = shipped;
    }
    throw InputError(
        fmt::format("no shipped scenario is named {}; {}", in_quotes(name), suggestion(meant, names)));
}

Scenario load(const ScenarioText& text, const std::vector<std::string>& overrides,
              const TableChoice& choice) {
    if (text.toml.starts_with('{')) {
        throw InputError(
            fmt::format("{0} is JSON, not a scenario; did you mean `fsshare report {0}`?", text.origin));
    }
    Scenario scenario = load_scenario(text, overrides, all_schemas(), choice);
    if (const auto complete = kind_of(scenario).complete) complete(scenario);
    return scenario;
}

}  // namespace fsshare
