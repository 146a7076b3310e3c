#include "fsshare/scenario/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/base/units.hpp"
#include "overrides.hpp"
#include "sweep.hpp"
#include "table_reader.hpp"

namespace fsshare {
namespace {

Fields read_run_keys(const Node& root, const Node& overrides) {
    Fields run;
    for (const Key& key : run_keys()) {
        run.set(key.name, default_value(key));
        if (const Node* written = root.member(key.name)) run.set(key.name, read_single(key, *written));
        if (const Node* set = overrides.member(key.name)) {
            run.set(key.name, read_single(key, override_value(key, *set)));
        }
    }
    return run;
}

/// Where a run key got its value.
const Node& source_of(std::string_view key, const Node& root, const Node& overrides) {
    if (const Node* set = overrides.member(key)) return *set;
    const Node* written = root.member(key);
    return written != nullptr ? *written : root;
}

const Schema& schema_for(const Node& root, const Node& overrides, const std::string& kind,
                         std::span<const Schema> schemas) {
    std::vector<std::string> kinds;
    for (const Schema& schema : schemas) {
        if (schema.kind == normal_word(kind)) return schema;
        kinds.emplace_back(schema.kind);
    }
    source_of("kind", root, overrides)
        .refuse(fmt::format("kind: {} is not a choice; {}", in_quotes(kind), suggestion(kind, kinds)));
}

}  // namespace

Scenario load_scenario(const ScenarioText& text, const std::vector<std::string>& overrides,
                       std::span<const Schema> schemas, const TableChoice& choice) {
    if (text.toml.size() > max_scenario_size.count) {
        throw InputError(
            fmt::format("{} is larger than the limit of {} for a scenario; is it the right file?",
                        text.origin, exact_size(max_scenario_size)));
    }
    const Node root = parse_toml(text.toml, text.origin);
    const Node set = split_overrides(overrides);
    const Fields run = read_run_keys(root, set);
    const Schema& schema = schema_for(root, set, run.get<std::string>("kind"), schemas);
    TableReader reader(schema, root, set);
    Scenario scenario{
        .name = text.name,
        .title = run.known<std::string>("title").value_or(""),
        .description = run.known<std::string>("description").value_or(""),
        .kind = std::string(schema.kind),
        .rounds = run.get<std::int64_t>("rounds"),
        .warmup = run.get<std::int64_t>("warmup"),
        .threshold = run.get<Share>("threshold").part,
        .seed = static_cast<std::uint64_t>(run.known<std::int64_t>("seed").value_or(draw_number())),
        .defaults = expand({}, schema).front().baseline,
        .tables = reader.read_tables(choice),
        .executions = run.get<std::int64_t>("executions"),
        .precision = run.number("precision"),
        .realtime = run.get<std::string>("priority") == "realtime",
        .write_limit = run.known<Bytes>("write_limit"),
        .stall = Seconds(run.get<double>("stall")),
        .seed_was_given = run.known<std::int64_t>("seed").has_value(),
        .remarks = reader.remarks()};
    if (!choice.variant.empty()) {
        // They speak of the tables that were replaced.
        if (set.member("title") == nullptr) scenario.title.clear();
        if (set.member("description") == nullptr) scenario.description.clear();
    }
    if (scenario.precision && &source_of("rounds", root, set) == &root) scenario.rounds = first_rounds;
    scenario.disk_cache =
        run.known<std::string>("disk_cache") == "none" ? Bytes{0} : run.known<Bytes>("disk_cache");
    if (const auto limit = run.known<double>("time_limit")) scenario.time_limit = Seconds(*limit);
    if (const auto limit = run.known<double>("client_timeout")) scenario.client_timeout = Seconds(*limit);
    if (const auto& cpus = run.get<std::string>("cpu"); cpus != "any") scenario.cpus = parse_cpu_list(cpus);
    if (const auto& names = run.get<std::string>("counters"); names != "none") {
        for (const std::string_view name : split(names, ',')) scenario.counters.emplace_back(name);
    }
    if (scenario.precision && !scenario.time_limit) {
        source_of(set.member("time_limit") != nullptr ? "time_limit" : "precision", root, set)
            .refuse(
                "precision needs a time_limit, as noise may never allow it; add --set time_limit=5min, or "
                "--set precision=off");
    }
    return scenario;
}

}  // namespace fsshare
