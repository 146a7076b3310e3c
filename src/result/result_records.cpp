#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/doctor/check_json.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/result/result_format.hpp"
#include "fsshare/result/speed_sample_json.hpp"

namespace fsshare {
namespace {

ExecutionStart beginning_of(const Json& json, ExecutionId execution) {
    return {.execution = execution,
            .seed = json.at("seed"),
            .started = json.at("started"),
            .rounds = json.at("rounds"),
            .precision = optional_member<double>(json, "precision"),
            .notes = json.at("notes"),
            .checks = json.value("checks", std::vector<Check>()),
            .after_torn_line = json.value("after_torn_line", false),
            .is_appended = json.value("appended", false),
            .sturdy = json.value("sturdy", false),
            .drops_spoiled = json.value("drops_spoiled", false),
            .disk_cache = json.value("disk_cache", DiskCache()),
            .speeds = json.value("speeds", std::vector<SpeedSample>())};
}

TrialRecord trial_of(const Json& json, ExecutionId execution) {
    TrialRecord trial{.trial = json.at("trial"),
                      .round = json.at("round"),
                      .measurements = {},
                      .execution = execution,
                      .speeds = json.value("speeds", std::vector<SpeedSample>()),
                      .is_repeat = json.value("repeat", false)};
    for (const auto& [measure, stored] : json.at("measures").items()) {
        trial.measurements.push_back({.measure = measure,
                                      .time = Seconds(stored.at("seconds").get<double>()),
                                      .readings = fields_of(stored.at("readings")),
                                      .streams = stored.value("streams", std::vector<double>()),
                                      .clients = stored.value("clients", std::vector<double>())});
        if (stored.contains("latency")) {
            trial.measurements.back().latencies = {
                .buckets = stored.at("latency").at("buckets"),
                .longest = std::chrono::nanoseconds(stored.at("latency").at("max_ns").get<std::int64_t>())};
        }
    }
    return trial;
}

}  // namespace

void to_json(Json& json, const SpeedSample& sample) {
    json = {{"trial", or_null(sample.trial)},        {"phase", sample.phase},
            {"after_seconds", sample.after.count()}, {"after_bytes", sample.after_bytes},
            {"seconds", sample.time.count()},        {"bytes", sample.bytes}};
}

void from_json(const Json& json, SpeedSample& sample) {
    sample = {.trial = optional_member<TrialId>(json, "trial"),
              .phase = json.at("phase"),
              .after = Seconds(json.at("after_seconds").get<double>()),
              .after_bytes = json.at("after_bytes"),
              .time = Seconds(json.at("seconds").get<double>()),
              .bytes = json.at("bytes")};
}

std::string line_of(const ExecutionStart& beginning) {
    Json json{{"record", "execution"},
              {"execution", beginning.execution},
              {"seed", beginning.seed},
              {"started", beginning.started},
              {"rounds", beginning.rounds},
              {"precision", or_null(beginning.precision)},
              {"notes", beginning.notes},
              {"appended", beginning.is_appended},
              {"sturdy", beginning.sturdy},
              {"drops_spoiled", beginning.drops_spoiled},
              {"disk_cache", beginning.disk_cache},
              {"speeds", beginning.speeds}};
    if (!beginning.checks.empty()) json["checks"] = beginning.checks;
    if (beginning.after_torn_line) json["after_torn_line"] = true;
    return json_line(std::move(json));
}

std::string line_of(const TrialRecord& trial) {
    Json measures = Json::object();
    for (const Measurement& measurement : trial.measurements) {
        Json& stored = measures[measurement.measure];
        stored = {{"seconds", measurement.time.count()}, {"readings", json_of(measurement.readings)}};
        if (const auto& [buckets, longest] = measurement.latencies; !buckets.empty()) {
            stored["latency"] = {{"max_ns", longest.count()}, {"buckets", buckets}};
        }
        if (!measurement.streams.empty()) stored["streams"] = measurement.streams;
        if (!measurement.clients.empty()) stored["clients"] = measurement.clients;
    }
    return json_line({{"record", "trial"},
                      {"execution", trial.execution},
                      {"trial", trial.trial},
                      {"round", trial.round},
                      {"repeat", trial.is_repeat},
                      {"measures", measures},
                      {"speeds", trial.speeds}});
}

std::string line_of(const Inspection& inspection) {
    return json_line({{"record", "inspection"},
                      {"execution", inspection.execution},
                      {"trials", inspection.trials},
                      {"round", inspection.round},
                      {"readings", json_of(inspection.readings)}});
}

std::string line_of(const ExecutionEnd& ending) {
    return json_line({{"record", "end"},
                      {"execution", ending.execution},
                      {"cause", ending.cause ? Json(*ending.cause) : Json()},
                      {"notes", ending.notes}});
}

void add_record(Result& result, std::string_view line) {
    const Json json = parse_json(line, {.values = 1'000'000});
    try {
        const std::string record = json.at("record");
        const ExecutionId execution = json.value("execution", ExecutionId{0});
        if (record == "execution") {
            result.executions[execution].beginning = beginning_of(json, execution);
        } else if (record == "trial") {
            result.trials.push_back(trial_of(json, execution));
            result.executions.try_emplace(execution);
        } else if (record == "inspection") {
            result.inspections.push_back({.trials = json.at("trials"),
                                          .round = json.at("round"),
                                          .readings = fields_of(json.at("readings")),
                                          .execution = execution});
        } else if (record == "end") {
            ExecutionEnd ending{.cause = optional_member<std::string>(json, "cause"),
                                .execution = execution,
                                .notes = json.value("notes", std::vector<Note>())};
            result.executions[execution].ending = std::move(ending);
        } else {
            throw InputError("unknown record");
        }
    } catch (const Json::exception& error) {
        throw InputError(error.what());
    }
}

}  // namespace fsshare
