#pragma once

#include <functional>
#include <memory>

#include "fsshare/driver/planned_run.hpp"

namespace fsshare {

/// Both are called between trials only.
struct ExecutionSink {
    std::function<void(const Progress&)> progress;
    /// Gets a line of the result file.
    std::function<void(const std::string&)> record;
};

struct ExecutionOutcome {
    /// By the whole run so far.
    Spent spent = {};
    /// What became of the files that were to be kept. A failure there costs no figure, so it is not thrown.
    std::string kept = {};
    bool keeping_failed = false;
};

/// An execution that has begun. The time between its steps does not count against its limit.
class RunningExecution {
public:
    RunningExecution() = default;
    RunningExecution(const RunningExecution&) = delete;
    RunningExecution& operator=(const RunningExecution&) = delete;
    virtual ~RunningExecution() = default;

    /// Nothing until it is over.
    [[nodiscard]] virtual std::optional<ExecutionOutcome> step() = 0;
};

[[nodiscard]] std::unique_ptr<RunningExecution> execute_here(const PlannedRun& planned,
                                                             const ExecutionTerms& terms, ExecutionSink sink);

/// In a fresh process, which plans `header`'s scenario anew and waits while each of its lines is stored.
[[nodiscard]] std::unique_ptr<RunningExecution> execute_in_worker(const ResultHeader& header,
                                                                  const ColdStart& cold_start,
                                                                  const ExecutionTerms& terms,
                                                                  ExecutionSink sink);

/// The argument that makes this program run one execution for its parent.
constexpr const char* worker_command = "--worker";
/// Runs that execution. False if the parent is gone.
[[nodiscard]] bool serve_as_worker();

}  // namespace fsshare
