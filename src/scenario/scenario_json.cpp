#include "fsshare/scenario/scenario_json.hpp"

#include "fsshare/base/json.hpp"

namespace fsshare {
namespace {

/// JSON has only numbers, so the names of the keys of this type are stored beside them.
template <typename Type>
std::set<std::string> names_with(const Scenario& scenario) {
    std::set<std::string> names;
    const auto add = [&names](const Fields& fields) {
        for (const Field& field : fields) {
            if (std::holds_alternative<Type>(field.value)) names.insert(field.name);
        }
    };
    add(scenario.defaults);
    for (const Table& table : scenario.tables) {
        for (const Cell& cell : table.cells) {
            for (const Fields* fields : {&cell.parameters, &cell.baseline, &cell.variant}) add(*fields);
        }
    }
    return names;
}

}  // namespace

Json settings_json(const Scenario& scenario) {
    Json json{{"name", scenario.name},
              {"title", scenario.title},
              {"description", scenario.description},
              {"kind", scenario.kind},
              {"rounds", scenario.rounds},
              {"warmup", scenario.warmup},
              {"executions", scenario.executions},
              {"precision", or_null(scenario.precision)},
              {"time_limit", scenario.time_limit ? Json(scenario.time_limit->count()) : Json()},
              {"write_limit", or_null(scenario.write_limit)},
              {"disk_cache", or_null(scenario.disk_cache)},
              {"shortened", scenario.shortened},
              {"threshold", scenario.threshold},
              {"cpu", scenario.cpus},
              {"priority", scenario.realtime ? "realtime" : "normal"},
              {"counters", scenario.counters},
              {"sizes", names_with<Bytes>(scenario)},
              {"shares", names_with<Share>(scenario)},
              {"defaults", json_of(scenario.defaults)}};
    if (scenario.course != Course::rounds)
        json["course"] = scenario.course == Course::best_count ? "best_count" : "timeline";
    if (scenario.stall != Scenario().stall) json["stall"] = scenario.stall.count();
    return json;
}

StoredScenario::StoredScenario(const Json& settings) {
    settings.at("sizes").get_to(sizes_);
    if (settings.contains("shares")) settings.at("shares").get_to(shares_);
    settings.at("name").get_to(scenario_.name);
    settings.at("title").get_to(scenario_.title);
    settings.at("description").get_to(scenario_.description);
    settings.at("kind").get_to(scenario_.kind);
    settings.at("rounds").get_to(scenario_.rounds);
    settings.at("warmup").get_to(scenario_.warmup);
    settings.at("threshold").get_to(scenario_.threshold);
    scenario_.executions = settings.value("executions", std::int64_t{1});
    scenario_.precision = optional_member<double>(settings, "precision");
    if (const auto limit = optional_member<double>(settings, "time_limit")) {
        scenario_.time_limit = Seconds(*limit);
    }
    scenario_.write_limit = optional_member<Bytes>(settings, "write_limit");
    scenario_.disk_cache = optional_member<Bytes>(settings, "disk_cache");
    scenario_.shortened = settings.value("shortened", Shortening());
    scenario_.cpus = settings.value("cpu", CpuList());
    scenario_.realtime = optional_member<std::string>(settings, "priority") == "realtime";
    scenario_.counters = settings.value("counters", std::vector<std::string>());
    if (const auto course = optional_member<std::string>(settings, "course"))
        scenario_.course = course == "best_count" ? Course::best_count : Course::timeline;
    scenario_.stall = Seconds(settings.value("stall", scenario_.stall.count()));
    scenario_.defaults = fields(settings.at("defaults"));
}

Fields StoredScenario::fields(const Json& object) const {
    Fields fields = fields_of(object);
    for (const std::string& name : sizes_) {
        if (fields.known<std::int64_t>(name)) fields.set(name, object.at(name).get<Bytes>());
    }
    for (const std::string& name : shares_) {
        if (const auto part = fields.number(name)) fields.set(name, Share{*part});
    }
    return fields;
}

}  // namespace fsshare
