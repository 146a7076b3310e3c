#pragma once

#include <functional>

#include "bench.hpp"
#include "fsshare/runner/runner.hpp"

namespace fsshare::cli {

/// What sets one execution apart from the others of its scenario.
struct ExecutionOrder {
    ExecutionId execution = 0;
    std::uint64_t seed = 0;
    std::optional<Seconds> time_limit;
    bool keep = false;
};

/// Both are called between trials only.
struct ExecutionSink {
    std::function<void(const Progress&)> progress;
    /// Gets a line of the result file.
    std::function<void(const std::string&)> record;
};

/// What became of the files that were to be kept. A failure here costs no figure, so it is not thrown.
struct Kept {
    std::string message = {};
    bool failed = false;
};

[[nodiscard]] Kept execute_here(const Bench& bench, const ExecutionOrder& order, const ExecutionSink& sink);

/// In a fresh process, which plans `header`'s scenario anew and waits while each of its lines is stored.
[[nodiscard]] Kept execute_in_worker(const ResultHeader& header, const ExecutionOrder& order,
                                     const ExecutionSink& sink);

}  // namespace fsshare::cli
