#include "fsshare/driver/executions.hpp"

#include <fmt/format.h>
#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/report/rules.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {
namespace {

/// The run's progress, from that of the present execution. Each later one is expected to take as long.
Progress whole_progress(const Progress& one, Seconds elapsed, std::uint64_t earlier_trials,
                        std::int64_t to_come) {
    Progress whole{.elapsed = elapsed,
                   .left = {},
                   .at_most = one.at_most,
                   .trials_done = earlier_trials + one.trials_done,
                   .step = one.step};
    if (one.left) whole.left = *one.left + (one.elapsed + *one.left) * static_cast<double>(to_come);
    return whole;
}

}  // namespace

std::vector<Note> overrun(Seconds limit, Seconds took, const ReportRules& rules) {
    if (took <= limit * 1.1 + Seconds(1)) return {};
    return {{.code = "over_time",
             .message = fmt::format("The run took {}, past its limit of {}, as no cell gets fewer than three "
                                    "rounds in an execution. To be quicker, {}.",
                                    format_duration(took), format_duration(limit), rules.how_to_shorten())}};
}

KeptFiles run_executions(const PlannedRun& planned, const ResultHeader& header, ResultWriter& writer,
                         const ExecutionsOptions& options,
                         const std::function<void(const Progress&)>& on_progress) {
    const Scenario& scenario = planned.scenario();
    const std::int64_t count = options.append ? 1 : scenario.executions;
    const std::size_t trials_before = writer.result().trials.size();
    PausableStopwatch watch;
    KeptFiles kept;
    for (std::int64_t done = 0; done < count; ++done) {
        const ExecutionStart beginning = writer.begin(
            {.started = timestamp(),
             .rounds = scenario.rounds,
             .precision = scenario.precision,
             .notes = done == 0 ? options.notes : std::vector<Note>(),
             .checks = options.append ? header.checks : std::vector<Check>()},
            options.append && scenario.seed_was_given ? std::optional(scenario.seed) : std::nullopt);
        ExecutionTerms terms{.execution = beginning.execution,
                             .seed = beginning.seed,
                             .time_limit = {},
                             .write_limit = {},
                             .keep = options.keep && done + 1 == count};
        if (scenario.time_limit) {
            terms.time_limit =
                (*scenario.time_limit - watch.elapsed()) / static_cast<double>(scenario.executions - done);
        }

        if (scenario.write_limit)
            terms.write_limit = *scenario.write_limit / static_cast<std::uint64_t>(scenario.executions);
        const std::uint64_t earlier_trials = writer.result().trials.size() - trials_before;
        const ExecutionSink sink{
            .progress =
                [&](const Progress& one) {
                    on_progress(whole_progress(one, watch.elapsed(), earlier_trials, count - done - 1));
                },
            .record = [&writer](const std::string& line) { writer.add(line); },
            .wait_for_turn = [&] { watch.leave_out(options.wait_for_turn); }};
        try {
            // A single execution needs no worker, as this process has measured nothing yet.
            kept = count == 1 || planned.experiment().is_tied_to_this_process()
                       ? execute_here(planned, terms, sink)
                       : execute_in_worker(header, terms, sink);
        } catch (const std::exception& error) {
            writer.add(line_of(ExecutionEnd{.cause = error.what(), .execution = terms.execution}));
            throw;
        }
        ExecutionEnd ending{.execution = terms.execution};
        if (scenario.time_limit && done + 1 == count) {
            ending.notes = overrun(
                *scenario.time_limit * static_cast<double>(count) / static_cast<double>(scenario.executions),
                watch.elapsed(), planned.kind().rules);
        }
        writer.add(line_of(ending));
    }
    return kept;
}

}  // namespace fsshare
