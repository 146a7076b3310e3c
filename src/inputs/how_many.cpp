#include "fsshare/inputs/how_many.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/inputs/scenario_source.hpp"
#include "fsshare/result/counts.hpp"

namespace fsshare {
namespace {

constexpr const char* counts_for_the_best =
    "1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256";
constexpr const char* counts_for_a_rate =
    "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 22, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 64, 72, "
    "80, 88, 96, 112, 128, 144, "
    "160, 176, 192, 224, 256";

/// In the order of `choices`.
Texts chosen_works(const Texts& written, const Texts& choices, const Texts& usual) {
    Texts asked;
    for (const std::string& list : written) {
        for (const std::string_view word : split(list, ',')) {
            const auto found = std::ranges::find(choices, normal_word(trimmed(word)), normal_word);
            if (found == choices.end()) {
                throw InputError(fmt::format("--work: {} is not a choice; {}", in_quotes(word),
                                             suggestion(word, choices)));
            }
            asked.push_back(*found);
        }
    }
    Texts works;
    std::ranges::copy_if(choices, std::back_inserter(works), [&](const std::string& work) {
        return std::ranges::count(asked.empty() ? usual : asked, work) > 0;
    });
    return works;
}

std::string title_of_work(const std::string& work) {
    if (work == "read-small") return "Reading small files";
    return work == "read" ? "Reading" : "Writing";
}

bool sets(const std::vector<std::string>& overrides, std::string_view key) {
    return std::ranges::any_of(overrides, [key](const std::string& set) {
        return normal_word(set.substr(0, set.find('='))) == key;
    });
}

/// The user's counts may be a single one, which sweeps nothing, or may leave out one stream, which may be the
/// best.
void complete_counts(Table& table, const char* key) {
    std::vector<Cell> cells;
    for (Cell& cell : table.cells) {
        cell.parameters.set(key, cell.variant.at(key));
        Cell one = cell;
        one.parameters.set(key, std::int64_t{1});
        one.variant.set(key, std::int64_t{1});
        for (const Cell& own : {one, cell}) {
            if (std::ranges::find(cells, own.parameters, &Cell::parameters) == cells.end())
                cells.push_back(own);
        }
    }
    table.cells = std::move(cells);
}

Scenario as_a_search(Scenario scenario, const char* key_of_the_count = "streams") {
    for (Table& table : scenario.tables) complete_counts(table, key_of_the_count);
    if (scenario.title.empty()) scenario.title = "How many at once";
    if (scenario.precision) {
        throw InputError(
            "precision: how-many goes on until the best count is sure; threshold says what counts as a "
            "difference");
    }
    scenario.course = Course::best_count;
    return scenario;
}

bool has_writers(const Scenario& scenario) {
    return std::ranges::any_of(scenario.tables, [](const Table& table) {
        return std::ranges::any_of(
            table.cells, [](const Cell& cell) { return written_each_second(cell.variant).has_value(); });
    });
}

Scenario scenario_of_streams(const HowManyRequest& request, std::vector<std::string> overrides) {
    if (sets(overrides, "work") || sets(overrides, "path") || sets(overrides, "kind"))
        throw InputError("--set: how-many has --work and --files for that");
    if (request.rate) overrides.insert(overrides.begin(), "rate=" + *request.rate);
    const bool has_a_rate = sets(overrides, "rate");
    Texts usual{"read"};
    if (!has_a_rate) usual.emplace_back("read-small");
    if (!request.files) usual.emplace_back("write");
    const Texts works = chosen_works(request.works, {"read", "read-small", "write"}, usual);
    if (request.files && std::ranges::count(works, "write") > 0)
        throw InputError("--files only reads, so it does not go with --work write");

    std::string toml = fmt::format(
        "kind = 'streams'\nrounds = {}\nwarmup = 0\ntime_limit = '110s'\nworkload.streams = [{}]\n",
        has_a_rate ? 2 : 3, has_a_rate ? counts_for_a_rate : counts_for_the_best);
    for (const std::string& work : works) {
        toml += fmt::format(
            "[[table]]\nname = '{0}'\nmeasure = 'streams'\nworkload = {{ work = '{0}' }}\n"
            "baseline = {{ streams = 1 }}\nvariant = {{ period = 'start' }}\n",
            work);
    }
    if (request.files) overrides.push_back("path=" + *request.files);
    Scenario scenario = load({.name = "how-many", .origin = "how-many", .toml = toml}, overrides);
    for (Table& table : scenario.tables) table.title = title_of_work(table.name);
    // A rate takes long trials, and each further search needs its own time.
    const std::size_t searches = ladders_of(scenario).size();
    // Each execution is a whole search.
    const auto executions = static_cast<std::uint64_t>(scenario.executions);
    if (!sets(overrides, "time_limit")) {
        Seconds each = has_a_rate ? std::max(scenario.stall, Seconds(1)) * 110 : Seconds(36);
        // Writers that seem to keep up are confirmed in long trials.
        if (has_a_rate && has_writers(scenario)) each += Seconds(130);
        scenario.time_limit =
            std::max(Seconds(110), each * static_cast<double>(searches)) * static_cast<double>(executions);
    }
    if (!sets(overrides, "write_limit"))
        scenario.write_limit = std::max(24_GiB, (has_a_rate ? 48_GiB : 8_GiB) * searches) * executions;
    return scenario;
}

}  // namespace

Scenario how_many_scenario(const HowManyRequest& request, const std::vector<std::string>& overrides) {
    if (!request.line) {
        request.refuse_all();
        return as_a_search(scenario_of_streams(request, overrides));
    }
    if (!request.works.empty() || request.files || request.rate)
        throw InputError("--command is the work, so it does not go with --work, --files or --rate");
    return as_a_search(commands::counting_scenario(*request.line, request,
                                                   fmt::format("[{}]", counts_for_the_best), overrides));
}

Scenario how_many_clients_scenario(const Texts& works, const std::vector<std::string>& overrides) {
    std::string toml = fmt::format(
        "rounds = 3\nwarmup = 0\ntime_limit = '110s'\nwrite_limit = '24GiB'\n"
        "[workload]\nfiles = 1\nfile_size = '64MiB'\nblock_size = '1MiB'\nio_size = '1MiB'\nclients = [{}, "
        "'all']\n",
        counts_for_the_best);
    for (const std::string& work : chosen_works(works, {"read", "write"}, {"read", "write"})) {
        toml += fmt::format(
            "[[table]]\nname = '{0}'\nmeasure = '{0}'\nbaseline = {{ clients = 1 }}\nvariant = {{ start = "
            "'together' }}\n",
            work);
    }
    Scenario scenario = load({.name = "how-many", .origin = "how-many", .toml = toml}, overrides);
    for (Table& table : scenario.tables) table.title = title_of_work(table.name);
    return as_a_search(std::move(scenario), "clients");
}

}  // namespace fsshare
