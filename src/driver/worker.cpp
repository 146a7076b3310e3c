// Both sides of an execution in a fresh process. The parent sends the result's header and the terms. The
// worker sends result lines and messages, and waits for an answer to each, so that the parent never writes
// or draws during a trial.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "fsshare/base/json.hpp"
#include "fsshare/driver/execution.hpp"
#include "fsshare/host/host_json.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/os/worker.hpp"
#include "fsshare/result/result_format.hpp"
#include "fsshare/result/speed_sample_json.hpp"
#include "fsshare/storage/ballast.hpp"

namespace fsshare {
namespace {

Json seconds_or_null(const std::optional<Seconds>& time) {
    return time ? Json(time->count()) : Json();
}

std::optional<Seconds> seconds_of(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(Seconds(json.get<double>()));
}

Json json_of(const Spent& spent) {
    return {{"time", spent.time.count()}, {"written", spent.written}, {"read", spent.read}};
}

Spent spent_of(const Json& json) {
    return {.time = Seconds(json.at("time").get<double>()),
            .written = json.at("written"),
            .read = json.at("read")};
}

Json json_of(const ExecutionTerms& terms, const ColdStart& cold_start) {
    return {{"execution", terms.execution},
            {"seed", terms.seed},
            {"before", json_of(terms.before)},
            {"time_limit", seconds_or_null(terms.time_limit)},
            {"write_limit", or_null(terms.write_limit)},
            {"places", terms.places},
            {"keep", terms.keep},
            {"disk_cache", cold_start.cache()},
            {"ballast", cold_start.ballast() != nullptr ? Json(cold_start.ballast()->path()) : Json()},
            {"speed", cold_start.speed()},
            {"speeds", terms.speeds.size()}};
}

ExecutionTerms terms_of(const Json& json) {
    return {.execution = json.at("execution"),
            .seed = json.at("seed"),
            .before = spent_of(json.at("before")),
            .time_limit = seconds_of(json.at("time_limit")),
            .write_limit = optional_member<Bytes>(json, "write_limit"),
            .places = json.at("places"),
            .keep = json.at("keep")};
}

ColdStart cold_start_of(const Json& json) {
    const auto path = optional_member<std::string>(json, "ballast");
    return ColdStart(json.at("disk_cache"), path ? std::make_shared<Ballast>(*path) : nullptr,
                     json.at("speed"));
}

Json json_of(const Progress& progress) {
    return {{"spent", json_of(progress.spent)},
            {"left", seconds_or_null(progress.left)},
            {"at_most", progress.at_most},
            {"pairs", progress.pairs_done},
            {"step", progress.step}};
}

Progress progress_of(const Json& json) {
    return {.spent = spent_of(json.at("spent")),
            .left = seconds_of(json.at("left")),
            .at_most = json.at("at_most"),
            .pairs_done = json.at("pairs"),
            .step = json.at("step")};
}

std::string from_parent(Channel& parent) {
    std::optional<std::string> line = parent.receive();
    if (!line) throw Stopped();
    return std::move(*line);
}

ExecutionOutcome work_for(Channel& parent) {
    const Stopwatch starting;
    const ResultHeader header = parse_header(from_parent(parent));
    const Json asked = parse_json(from_parent(parent));
    ExecutionTerms terms = terms_of(asked);
    while (terms.speeds.size() < asked.at("speeds")) terms.speeds.push_back(parse_json(from_parent(parent)));
    PlannedRun planned(header.scenario, header.host.directory);
    const auto same_table = [](const auto& a, const auto& b) {
        return std::ranges::equal(a, b, same_trials);
    };
    if (storage_facts(planned.host()) != storage_facts(header.host) ||
        !std::ranges::equal(planned.plan().pairings, header.pairings, same_table)) {
        throw std::runtime_error(header.host.directory + " has changed since the run began");
    }
    planned.begin();
    const auto tell = [&parent](const std::string& line) {
        if (!parent.send(line)) throw Stopped();
        from_parent(parent);
    };
    *planned.experiment().cold_start = cold_start_of(asked);
    terms.before.time += starting.elapsed();
    const std::unique_ptr<RunningExecution> execution =
        execute_here(planned, terms,
                     {.progress = [&tell](const Progress& progress) { tell(json_line(json_of(progress))); },
                      .record = tell});
    while (true) {
        if (const std::optional<ExecutionOutcome> outcome = execution->step()) return *outcome;
        tell(json_line({{"stepped", true}}));
    }
}

class WorkerExecution final : public RunningExecution {
public:
    WorkerExecution(const ResultHeader& header, const ColdStart& cold_start, const ExecutionTerms& terms,
                    ExecutionSink sink)
        : number_(terms.execution + 1),
          sink_(std::move(sink)),
          answer_(line_of(header) + json_line(json_of(terms, cold_start))) {
        for (const SpeedSample& sample : terms.speeds) answer_ += json_line(sample);
    }

    std::optional<ExecutionOutcome> step() override {
        Channel& channel = worker_.channel();
        while (channel.send(std::exchange(answer_, "\n"))) {
            const std::optional<std::string> line = channel.receive();
            if (!line) break;
            const Json message = parse_json(*line);
            if (message.contains("stepped")) return std::nullopt;
            if (message.contains("record")) {
                sink_.record(*line);
            } else if (message.contains("pairs")) {
                sink_.progress(progress_of(message));
            } else {
                return outcome_after(message);
            }
        }
        return outcome_after(Json());
    }

private:
    ExecutionOutcome outcome_after(const Json& last) {
        const std::optional<std::string> death = worker_.wait();
        stop_if_asked();
        if (last.contains("error")) throw std::runtime_error(last.at("error").get<std::string>());
        if (death || last.is_null()) {
            throw std::runtime_error(
                fmt::format("the process of execution {} {}", number_, death.value_or("ended early")));
        }
        return {.spent = spent_of(last.at("spent")),
                .kept = last.at("kept"),
                .keeping_failed = last.at("failed")};
    }

    ExecutionId number_;
    ExecutionSink sink_;
    /// The worker waits for it.
    std::string answer_;
    Worker worker_{worker_command};
};

}  // namespace

bool serve_as_worker() {
    Channel parent = channel_to_parent();
    Json last;
    try {
        const ExecutionOutcome outcome = work_for(parent);
        last = {
            {"spent", json_of(outcome.spent)}, {"kept", outcome.kept}, {"failed", outcome.keeping_failed}};
    } catch (const Stopped&) {
        throw;
    } catch (const std::exception& error) {
        last = {{"error", error.what()}};
    }
    return parent.send(json_line(last));
}

std::unique_ptr<RunningExecution> execute_in_worker(const ResultHeader& header, const ColdStart& cold_start,
                                                    const ExecutionTerms& terms, ExecutionSink sink) {
    return std::make_unique<WorkerExecution>(header, cold_start, terms, std::move(sink));
}

}  // namespace fsshare
