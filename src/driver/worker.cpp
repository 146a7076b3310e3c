// Both sides of an execution in a fresh process. The parent sends the result's header and the terms. The
// worker sends result lines and messages, and waits for an answer to each, so that the parent never writes
// or draws during a trial.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "fsshare/base/json.hpp"
#include "fsshare/driver/execution.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/os/worker.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {
namespace {

Json seconds_or_null(const std::optional<Seconds>& time) {
    return time ? Json(time->count()) : Json();
}

std::optional<Seconds> seconds_of(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(Seconds(json.get<double>()));
}

Json json_of(const ExecutionTerms& terms) {
    return {{"execution", terms.execution},
            {"seed", terms.seed},
            {"time_limit", seconds_or_null(terms.time_limit)},
            {"write_limit", or_null(terms.write_limit)},
            {"keep", terms.keep}};
}

ExecutionTerms terms_of(const Json& json) {
    return {.execution = json.at("execution"),
            .seed = json.at("seed"),
            .time_limit = seconds_of(json.at("time_limit")),
            .write_limit = optional_member<Bytes>(json, "write_limit"),
            .keep = json.at("keep")};
}

Json json_of(const Progress& progress) {
    return {{"elapsed", progress.elapsed.count()},
            {"left", seconds_or_null(progress.left)},
            {"at_most", progress.at_most},
            {"trials", progress.trials_done},
            {"step", progress.step}};
}

Progress progress_of(const Json& json) {
    return {.elapsed = Seconds(json.at("elapsed").get<double>()),
            .left = seconds_of(json.at("left")),
            .at_most = json.at("at_most"),
            .trials_done = json.at("trials"),
            .step = json.at("step")};
}

std::string from_parent(Channel& parent) {
    std::optional<std::string> line = parent.receive();
    if (!line) throw Stopped();
    return std::move(*line);
}

KeptFiles work_for(Channel& parent) {
    const ResultHeader header = parse_header(from_parent(parent));
    const ExecutionTerms terms = terms_of(parse_json(from_parent(parent)));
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
    return execute_here(
        planned, terms,
        {.progress = [&tell](const Progress& progress) { tell(json_line(json_of(progress))); },
         .record = tell,
         .wait_for_turn = [&tell] { tell(json_line({{"turn", true}})); }});
}

}  // namespace

bool serve_as_worker() {
    Channel parent = channel_to_parent();
    Json last;
    try {
        const KeptFiles kept = work_for(parent);
        last = {{"kept", kept.message}, {"failed", kept.failed}};
    } catch (const Stopped&) {
        throw;
    } catch (const std::exception& error) {
        last = {{"error", error.what()}};
    }
    return parent.send(json_line(last));
}

KeptFiles execute_in_worker(const ResultHeader& header, const ExecutionTerms& terms,
                            const ExecutionSink& sink) {
    Worker worker(worker_command);
    Channel& channel = worker.channel();
    Json last;
    for (bool there = channel.send(line_of(header) + json_line(json_of(terms))); there;
         there = channel.send("\n")) {
        const std::optional<std::string> line = channel.receive();
        if (!line) break;
        const Json message = parse_json(*line);
        if (message.contains("record")) {
            sink.record(*line);
        } else if (message.contains("elapsed")) {
            sink.progress(progress_of(message));
        } else if (message.contains("turn")) {
            sink.wait_for_turn();
        } else {
            last = message;
            break;
        }
    }
    const std::optional<std::string> death = worker.wait();
    stop_if_asked();
    if (last.contains("error")) throw std::runtime_error(last.at("error").get<std::string>());
    if (death || last.is_null()) {
        throw std::runtime_error(fmt::format("the process of execution {} {}", terms.execution + 1,
                                             death.value_or("ended early")));
    }
    return {.message = last.at("kept"), .failed = last.at("failed")};
}

}  // namespace fsshare
