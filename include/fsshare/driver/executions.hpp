#pragma once

#include "fsshare/driver/execution.hpp"
#include "fsshare/result/result_file.hpp"

namespace fsshare {

struct ExecutionsOptions {
    /// Only one of the scenario's executions, with that share of its time limit.
    bool append = false;
    bool keep = false;
    /// For the first execution's record.
    std::vector<Note> notes = {};
    /// Before each round, where several places take turns.
    std::function<void()> wait_for_turn = [] {};
};

/// A warning, if a run took well over its time limit.
[[nodiscard]] std::vector<Note> overrun(Seconds limit, Seconds took, const ReportRules& rules);

/// Runs the executions of `header` into `writer`. Whatever ends one early is stored there, and thrown on.
/// `on_progress` is told of the run as a whole.
[[nodiscard]] KeptFiles run_executions(const PlannedRun& planned, const ResultHeader& header,
                                       ResultWriter& writer, const ExecutionsOptions& options,
                                       const std::function<void(const Progress&)>& on_progress);

}  // namespace fsshare
