#pragma once

#include "execution.hpp"
#include "fsshare/runner/result_file.hpp"

namespace fsshare::cli {

struct MeasureOptions {
    /// Only one of the scenario's executions, with that share of its time limit.
    bool append = false;
    bool keep = false;
    /// For the first execution's record.
    std::vector<Note> notes = {};
};

/// A warning, if a run took well over its time limit.
[[nodiscard]] std::vector<Note> overrun(Seconds limit, Seconds took);

/// Runs the executions of `header` into `writer`. Whatever ends one early is stored there, and thrown on.
/// `on_progress` is told of the run as a whole.
[[nodiscard]] Kept measure(const Bench& bench, const ResultHeader& header, ResultWriter& writer,
                           const MeasureOptions& options,
                           const std::function<void(const Progress&)>& on_progress);

}  // namespace fsshare::cli
