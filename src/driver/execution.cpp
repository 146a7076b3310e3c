#include "fsshare/driver/execution.hpp"

#include "fsshare/base/error.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/result/result_format.hpp"

namespace fsshare {

KeptFiles execute_here(const PlannedRun& planned, const ExecutionTerms& terms, const ExecutionSink& sink) {
    Scenario scenario = planned.scenario();
    scenario.seed = terms.seed;
    scenario.time_limit = terms.time_limit;
    scenario.write_limit = terms.write_limit;
    const auto record = [&](auto stored) {
        stored.execution = terms.execution;
        sink.record(line_of(stored));
    };
    PausableStopwatch watch;
    const std::unique_ptr<Fixture> last =
        run_plan(planned.plan(), scenario, planned.experiment(),
                 {.before_step = sink.progress,
                  .after_trial = record,
                  .after_inspection = record,
                  .before_round = [&] { watch.leave_out(sink.wait_for_turn); }},
                 [&watch] { return watch.elapsed(); });
    if (!terms.keep) return {};
    try {
        return {.message = "kept " + last->keep()};
    } catch (const SystemError& error) {
        return {.message = error.what(), .failed = true};
    }
}

}  // namespace fsshare
