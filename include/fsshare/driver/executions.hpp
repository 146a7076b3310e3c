#pragma once

#include "fsshare/driver/execution.hpp"
#include "fsshare/report/report.hpp"
#include "fsshare/result/result_file.hpp"

namespace fsshare {

using ShowProgress = std::function<void(const Progress&)>;

struct ExecutionsOptions {
    /// Only one of the scenario's executions, with that share of its limits.
    bool append = false;
    bool keep = false;
    /// For the first execution's record.
    std::vector<Note> notes = {};
    /// How many places take turns.
    std::uint64_t places = 1;
};

/// A warning for each limit that a run has passed by much.
[[nodiscard]] std::vector<Note> overruns(const Scenario& scenario, const Spent& spent,
                                         const ReportRules& rules);

/// Runs the executions of `header` into `writer`, step by step. Those two and `planned` must outlive it.
class Executions {
public:
    /// `show` is told of the run as a whole.
    Executions(const PlannedRun& planned, const ResultHeader& header, ResultWriter& writer,
               ExecutionsOptions options, ShowProgress show);

    /// False when all are over. Whatever ends one early is stored, and thrown on.
    bool step();
    [[nodiscard]] const ExecutionOutcome& outcome() const { return outcome_; }

private:
    void begin_next();

    const PlannedRun& planned_;
    const ResultHeader& header_;
    ResultWriter& writer_;
    ExecutionsOptions options_;
    ShowProgress show_;
    std::int64_t count_;
    std::int64_t done_ = 0;
    std::size_t earlier_trials_;
    std::uint64_t pairs_planned_;
    ExecutionId execution_ = 0;
    std::unique_ptr<RunningExecution> running_;
    ExecutionOutcome outcome_;
};

/// For a command that runs a scenario of its own making, and stores nothing.
[[nodiscard]] Result run_in_memory(const PlannedRun& planned, const ResultHeader& header,
                                   const ShowProgress& show);

}  // namespace fsshare
