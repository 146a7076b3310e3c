#pragma once

#include <functional>

#include "fsshare/driver/planned_run.hpp"
#include "fsshare/runner/runner.hpp"

namespace fsshare {

/// What sets one execution apart from the others of its scenario.
struct ExecutionTerms {
    ExecutionId execution = 0;
    std::uint64_t seed = 0;
    std::optional<Seconds> time_limit;
    std::optional<Bytes> write_limit;
    bool keep = false;
};

/// All are called between trials only.
struct ExecutionSink {
    std::function<void(const Progress&)> progress;
    /// Gets a line of the result file.
    std::function<void(const std::string&)> record;
    /// Before each round. The time that it takes does not count against the limit.
    std::function<void()> wait_for_turn;
};

/// What became of the files that were to be kept. A failure here costs no figure, so it is not thrown.
struct KeptFiles {
    std::string message = {};
    bool failed = false;
};

[[nodiscard]] KeptFiles execute_here(const PlannedRun& planned, const ExecutionTerms& terms,
                                     const ExecutionSink& sink);

/// In a fresh process, which plans `header`'s scenario anew and waits while each of its lines is stored.
[[nodiscard]] KeptFiles execute_in_worker(const ResultHeader& header, const ExecutionTerms& terms,
                                          const ExecutionSink& sink);

/// The argument that makes this program run one execution for its parent.
constexpr const char* worker_command = "--worker";
/// Runs that execution. False if the parent is gone.
[[nodiscard]] bool serve_as_worker();

}  // namespace fsshare
