#include "fsshare/driver/executions.hpp"

#include <fmt/format.h>
#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {
namespace {

/// `one` is of the present execution, and each that is to come will take about as long.
Progress whole_progress(const Progress& one, Seconds elapsed, std::uint64_t earlier_trials,
                        std::int64_t to_come) {
    Progress whole{.elapsed = elapsed,
                   .left = {},
                   .at_most = one.at_most,
                   .trials_done = earlier_trials + one.trials_done};
    if (one.left) whole.left = *one.left + (one.elapsed + *one.left) * static_cast<double>(to_come);
    return whole;
}

}  // namespace

std::vector<Note> overrun(Seconds limit, Seconds took) {
    if (took <= limit * 1.1 + Seconds(1)) return {};
    return {{.code = "over_time",
             .message = fmt::format("The run took {}, past its limit of {}, as no cell gets fewer than three "
                                    "rounds in an execution. Smaller files are quicker.",
                                    format_duration(took), format_duration(limit))}};
}

KeptFiles run_executions(const PlannedRun& planned, const ResultHeader& header, ResultWriter& writer,
                         const ExecutionsOptions& options,
                         const std::function<void(const Progress&)>& on_progress) {
    const Scenario& scenario = planned.scenario();
    const std::int64_t count = options.append ? 1 : scenario.executions;
    const std::size_t trials_before = writer.result().trials.size();
    const Stopwatch watch;
    KeptFiles kept;
    for (std::int64_t done = 0; done < count; ++done) {
        const ExecutionStart beginning =
            writer.begin({.started = timestamp(),
                          .rounds = scenario.rounds,
                          .precision = scenario.precision,
                          .notes = done == 0 ? options.notes : std::vector<Note>(),
                          .checks = options.append ? header.checks : std::vector<Check>()});
        ExecutionOrder order{.execution = beginning.execution,
                             .seed = beginning.seed,
                             .time_limit = {},
                             .keep = options.keep && done + 1 == count};
        if (scenario.time_limit) {
            order.time_limit =
                (*scenario.time_limit - watch.elapsed()) / static_cast<double>(scenario.executions - done);
        }

        const std::uint64_t earlier_trials = writer.result().trials.size() - trials_before;
        const ExecutionSink sink{
            .progress =
                [&](const Progress& one) {
                    on_progress(whole_progress(one, watch.elapsed(), earlier_trials, count - done - 1));
                },
            .record = [&writer](const std::string& line) { writer.add(line); }};
        try {
            // This process is as fresh as any for a single execution.
            kept = count == 1 ? execute_here(planned, order, sink) : execute_in_worker(header, order, sink);
        } catch (const std::exception& error) {
            writer.add(line_of(ExecutionEnd{.cause = error.what(), .execution = order.execution}));
            throw;
        }
        ExecutionEnd ending{.execution = order.execution};
        if (scenario.time_limit && done + 1 == count) {
            ending.notes = overrun(
                *scenario.time_limit * static_cast<double>(count) / static_cast<double>(scenario.executions),
                watch.elapsed());
        }
        writer.add(line_of(ending));
    }
    return kept;
}

}  // namespace fsshare
