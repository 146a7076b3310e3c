#include "fsshare/base/encoding.hpp"
#include "fsshare/base/error.hpp"
#include "fsshare/base/json.hpp"
#include "fsshare/runner/result_format.hpp"

namespace fsshare {
namespace {

TrialRecord trial_of(const Json& json) {
    TrialRecord trial{.trial = json.at("trial"), .round = json.at("round"), .measurements = {}};
    for (const auto& [measure, stored] : json.at("measures").items()) {
        trial.measurements.push_back({.measure = measure,
                                      .time = Seconds(stored.at("seconds").get<double>()),
                                      .readings = fields_of(stored.at("readings")),
                                      .streams = stored.value("streams", std::vector<double>())});
        if (stored.contains("latency")) {
            trial.measurements.back().latencies = {
                .buckets = stored.at("latency").at("buckets"),
                .longest = std::chrono::nanoseconds(stored.at("latency").at("max_ns").get<std::int64_t>())};
        }
    }
    return trial;
}

}  // namespace

std::string line_of(const TrialRecord& trial) {
    Json measures = Json::object();
    for (const Measurement& measurement : trial.measurements) {
        Json& stored = measures[measurement.measure];
        stored = {{"seconds", measurement.time.count()}, {"readings", json_of(measurement.readings)}};
        if (const auto& [buckets, longest] = measurement.latencies; !buckets.empty()) {
            stored["latency"] = {{"max_ns", longest.count()}, {"buckets", buckets}};
        }
        if (!measurement.streams.empty()) stored["streams"] = measurement.streams;
    }
    return json_line(
        {{"record", "trial"}, {"trial", trial.trial}, {"round", trial.round}, {"measures", measures}});
}

std::string line_of(const Inspection& inspection) {
    return json_line({{"record", "inspection"},
                      {"trials", inspection.trials},
                      {"round", inspection.round},
                      {"readings", json_of(inspection.readings)}});
}

std::string line_of(const Ending& ending) {
    return json_line({{"record", "end"}, {"cause", ending.cause ? Json(readable(*ending.cause)) : Json()}});
}

void add_record(Result& result, std::string_view line) {
    const Json json = parse_json(line);
    try {
        const std::string record = json.at("record");
        if (record == "trial") {
            result.trials.push_back(trial_of(json));
        } else if (record == "inspection") {
            result.inspections.push_back({.trials = json.at("trials"),
                                          .round = json.at("round"),
                                          .readings = fields_of(json.at("readings"))});
        } else if (record == "end") {
            result.ending = Ending{.cause = optional_member<std::string>(json, "cause")};
        } else {
            throw InputError("unknown record");
        }
    } catch (const Json::exception& error) {
        throw InputError(error.what());
    }
}

}  // namespace fsshare
